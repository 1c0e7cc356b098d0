// `desk approve --set`. A whole number with no currency is always in the agent's unit, such as cents,
// so that an amount from a script is never read as a hundred times more.
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import type { HoldJson } from "../../adapters/http/shapes.ts";
import type { Args } from "../../src/calls/call.ts";
import { amountsIn, type Display } from "../../src/calls/display.ts";
import { type Edit, valueAt } from "../../src/calls/edit.ts";
import { formatMoney, plainMoney } from "../../src/calls/money.ts";
import {
  argsWithTexts,
  type ShownCall,
  type TypedText,
} from "../../src/cards/edit/parse.ts";
import { changeLines } from "../../src/cards/hold/edited.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { Refusal } from "../../src/refusal.ts";
import { itemPath, request } from "../service/client.ts";
import { isInteractive, type Output, warn } from "../terminal/print.ts";

/** One `--set NAME=VALUE`. */
export type Setting = [path: string, text: string];

const BARE_NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

type Held = Omit<HoldJson, "args"> & {
  args?: Args;
  formats?: Display["formats"];
};

/** Undefined unless the argument itself is money that can be read for sure. */
function unitAt({ args, display }: ShownCall, path: string) {
  const [amount] = amountsIn(display, args, path.split("."));
  return amount?.path === path && amount.reading ? amount.unit : undefined;
}

function typedText(call: ShownCall, [path, text]: Setting): TypedText {
  const unit = unitAt(call, path);
  if (!unit || !BARE_NUMBER.test(text.trim()))
    return { path, text, isMoney: unit !== undefined };
  const isMoney = unit.isInCents && text.includes(".");
  if (!isMoney || isInteractive()) return { path, text, isMoney };
  const before = String(valueAt(call.args, path));
  throw new Refusal(
    "invalid",
    `${path}=${text} is unclear, since the agent writes ${formatMoney(before, unit)} as ${before}. Give a whole number in that unit, or name the currency: ${path}=${text.trim()}${unit.currency}. Nothing was approved.`,
  );
}

/** For a person who types 90 and means ninety dollars. */
function unitNotes(call: ShownCall, texts: TypedText[]): string[] {
  return texts.flatMap(({ path, text, isMoney }) => {
    const unit = unitAt(call, path);
    if (isMoney || !unit?.isInCents || unit.places === 0) return [];
    const [number, whole] = [text.trim(), { ...unit, isInCents: false }];
    if (!/^\d+$/.test(number)) return [];
    return `${number} is in the agent's unit. For ${formatMoney(number, whole)}, answer no and write ${path}=${plainMoney(number, whole)}`;
  });
}

/** Anything but a yes is a no, and so are Ctrl+C and the end of input. */
export function saysYes(question: string): Promise<boolean> {
  const terminal = createInterface(process.stdin, process.stderr);
  return new Promise((resolve) => {
    terminal.once("close", () => resolve(false));
    terminal.question(question, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}

/** Shows the edit as before and after, and asks about it at a terminal. Gives what to approve, and for which round. */
export async function confirmEdit(
  id: string,
  settings: Setting[],
  { json }: Output,
) {
  const held = await request<Held>("GET", itemPath(id));
  const { formats, round, status } = held;
  const display = formats && { formats, headlines: [] };
  const call = { args: held.args ?? {}, display };
  const texts = settings.map((one) => typedText(call, one));
  const args = argsWithTexts(call, texts);
  const edits = settings.flatMap(([path]): Edit[] => {
    const [before = null, after = null] = [call.args, args].map((all) =>
      valueAt(all, path),
    );
    return isDeepStrictEqual(before, after) ? [] : [{ path, before, after }];
  });
  // The card's lines are escaped already.
  const changes = plainText(changeLines(call, edits), Date.now());
  if (!isInteractive()) {
    if (changes && !json) console.error(changes);
    return { args, round };
  }
  if (status !== "pending_approval")
    throw new Refusal(
      "conflict",
      `That is not a call that waits for a decision. \`desk show ${id}\` shows its status.`,
    );
  warn(`Check your edit of: ${held.approval_summary}`);
  console.error(changes || "You changed nothing.");
  for (const note of unitNotes(call, texts)) warn(note);
  const question = changes ? "Approve as edited?" : "Approve unchanged?";
  if (await saysYes(`${question} [y/N] `)) return { args, round };
  throw new Refusal("conflict", "Nothing was approved.");
}
