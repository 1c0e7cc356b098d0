import { type Command, InvalidArgumentError, Option } from "commander";
import type { GrantJson } from "../../adapters/http/grant-shapes.ts";
import type { ResultsJson } from "../../adapters/http/routes/desk.ts";
import type { HoldJson, ItemJson } from "../../adapters/http/shapes.ts";
import { describeEdits } from "../../src/calls/edit.ts";
import type { HoldAction } from "../../src/desk/item.ts";
import type { FindingAction } from "../../src/findings/finding.ts";
import type { AlwaysView } from "../../src/holds/offer.ts";
import { Refusal } from "../../src/refusal.ts";
import { itemPath, request } from "../service/client.ts";
import {
  type Lines,
  type Output,
  prefixed,
  print,
  printWarning,
} from "../terminal/print.ts";
import type { Setting } from "./confirm-edit.ts";
import { linesOfGrant } from "./grants.ts";

const ACTIONS: Record<HoldAction | FindingAction, string> = {
  approve: "let a held call run, once",
  deny: "deny a held call",
  undo: "take back your vote, a denial, or an approval that is not yet used",
  resolve: "mark a finding done",
  drop: "dismiss a finding for good",
  defer: "hide a finding until a later day",
  ack: "acknowledge a finding, which stays on the desk at half its score",
  reopen: "take back the answer to a finding, which returns at its full score",
};

function describeHold(hold: HoldJson, action: string): string {
  const { status, votes, quorum } = hold;
  if (status === "pending_approval") {
    const count = `${votes.length} of ${quorum}`;
    if (action !== "undo") return `Your vote is in, ${count}`;
    return quorum > 1 ? `Taken back, ${count} approvals` : "Pending again";
  }
  if (status === "denied") return "Denied";
  return status === "blocked" ? `Blocked (${hold.reason})` : "Approved";
}

function linesOfGranted(grant: GrantJson): Lines {
  return [
    "Granted:",
    linesOfGrant(grant),
    `Other waiting calls released: ${grant.used}. To end it early: desk grants revoke ${grant.id}`,
  ];
}

function linesOf(
  result: (HoldJson & { granted?: GrantJson; always?: AlwaysView }) | ItemJson,
  action: string,
): Lines {
  if ("votes" in result) {
    return [
      `${describeHold(result, action)}: ${result.approval_summary}`,
      result.edits && `Edited: ${describeEdits(result.edits, 200)}`,
      result.granted && linesOfGranted(result.granted),
      result.always &&
        `The rule is in ${result.always.file}. To take it back, delete it there.`,
    ];
  }
  const { status, title, deferred_until: until } = result;
  const done = status.charAt(0).toUpperCase() + status.slice(1);
  const chosen = result.choice ? ` · ${result.choice}` : "";
  return `${done}${until ? ` until ${until}` : ""}: ${title}${chosen}`;
}

function printMany(options: Output, all: ResultsJson, action: string): void {
  print(options, all, ({ results }) => [
    results.length === 0 && "None of them waits any more.",
    results.map(
      ({ id, item }) => item && prefixed(`${id}  `, linesOf(item, action)),
    ),
  ]);
  for (const { id, item, detail } of all.results) {
    const words = item && "warning" in item ? item.warning : detail;
    printWarning(options, words && `${id}  ${words}`);
  }
  if (all.refused > 0) process.exitCode = 1;
}

function readSetting(text: string, earlier: Setting[] = []): Setting[] {
  const [, path, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (path === undefined || value === undefined)
    throw new InvalidArgumentError(
      "Write it as NAME=VALUE, such as amount=9000.",
    );
  if (earlier.some(([other]) => other === path))
    throw new InvalidArgumentError(`${path} is set twice.`);
  return [...earlier, [path, value]];
}

function readRound(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError(
    "Give the number that `desk show --json` has as round.",
  );
}

/** The options that only one action has. */
const OWN_OPTIONS: Record<string, Option[]> = {
  approve: [
    new Option(
      "--set <name=value>",
      "edit an argument first, if its rule allows; repeatable; money is in the agent's unit, or names its currency, as in 90.00USD",
    ).argParser(readSetting),
    new Option(
      "--grant <time>",
      "also allow more like it for this long, such as 8h; `desk show` says what that covers",
    ),
    new Option(
      "--always",
      "as a manager, also add a rule for calls like it to the policy, after showing it",
    ).conflicts(["grant", "set"]),
    new Option("--yes", "with --always, add the rule without asking"),
  ],
  undo: [new Option("--own", "take back only your own vote or denial")],
  resolve: [
    new Option(
      "--choice <option>",
      "answer a question with one of its options",
    ),
  ],
  defer: [
    new Option(
      "--until <day>",
      "when it returns, such as 2027-01-15 or 3d (default: never)",
    ),
  ],
};

const ONE_ITEM_FLAGS = ["set", "choice", "grant", "always", "round", "own"];

/** The options that are not named here go to the desk as they are. */
interface Options extends Output {
  note?: string;
  set?: Setting[];
  round?: number;
  always?: boolean;
  yes?: boolean;
}

async function act(action: string, ids: string[], options: Options) {
  const { json, note, set, yes = false, ...fields } = options;
  if (yes && !options.always)
    throw new Refusal("invalid", "--yes goes with --always only.");
  const body = { action, reason: note, ...fields };
  if (ids.length > 1) {
    const single = ONE_ITEM_FLAGS.find((flag) => flag in options);
    if (single)
      throw new Refusal("invalid", `--${single} goes with one id only.`);
    const results = await request<ResultsJson>("POST", "/v1/items/actions", {
      ...body,
      ids,
    });
    return printMany(options, results, action);
  }

  const [id = ""] = ids;
  if (set) {
    const { confirmEdit } = await import("./confirm-edit.ts");
    const { args, round } = await confirmEdit(id, set, { json });
    Object.assign(body, { args, round: options.round ?? round });
  }
  if (options.always) {
    const { confirmAlways } = await import("./confirm-always.ts");
    const { offer, round } = await confirmAlways(id, yes);
    Object.assign(body, { offer, round: options.round ?? round });
  }
  type Result = HoldJson | ItemJson | ResultsJson;
  const result = await request<Result>("POST", `${itemPath(id)}/actions`, body);
  // One id can stand for many calls, as a batch's does.
  if ("results" in result) return printMany(options, result, action);
  print(options, result, (one) => linesOf(one, action));
  if ("warning" in result) printWarning(options, result.warning);
}

export function addActCommands(program: Command): void {
  for (const [action, description] of Object.entries(ACTIONS)) {
    const command = program
      .command(action)
      .description(description)
      .argument("<ids...>", "the id of each item, as `desk` lists it");
    if (action !== "undo") {
      const note = new Option("--note <text>", "the same as --reason");
      command
        .option("--reason <text>", "a reason or note, which the agent receives")
        .addOption(note.conflicts("reason"));
    }
    for (const option of OWN_OPTIONS[action] ?? []) command.addOption(option);
    command
      .option(
        "--round <number>",
        "refuse if the item has changed since this round, which `desk show --json` gives",
        readRound,
      )
      .action((ids, options) => act(action, ids, options));
  }
}
