// The real operations, on a real Redis. No other file of the model imports the product.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { offerJson } from "../../adapters/http/grant-shapes.ts";
import { callJob } from "../../src/calls/request.ts";
import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { itemOfFinding } from "../../src/desk/ranking.ts";
import { additionInput } from "../../src/findings/report.ts";
import { answerOfAllowedCall, isHold } from "../../src/holds/allowed-call.ts";
import { verify } from "../../src/ledger/replay/verify.ts";
import { comeBack, goAway } from "../../src/operations/access/away.ts";
import { actOnItem } from "../../src/operations/desk/act.ts";
import { actOnMany } from "../../src/operations/desk/act-on-many.ts";
import {
  reviewBatch,
  saveReview,
} from "../../src/operations/desk/batch-review.ts";
import { undoReceipt, withReceipt } from "../../src/operations/desk/receipt.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { readReported } from "../../src/operations/findings/sources.ts";
import { batchIdOf, gather } from "../../src/operations/holds/batches.ts";
import { cancelHold, reportOutcome } from "../../src/operations/holds/close.ts";
import { noteProxy, reportDialog } from "../../src/operations/holds/dialog.ts";
import * as offers from "../../src/operations/holds/offers.ts";
import {
  listOwnHolds,
  readCall,
  readHold,
  viewHold,
} from "../../src/operations/holds/read.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { ActivityLog } from "../../src/operations/oversight/activity.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import {
  endLapsedGrants,
  revokeGrant,
} from "../../src/operations/oversight/grants.ts";
import {
  recordHistoryLoss,
  settleHistoryLoss,
} from "../../src/operations/oversight/history-loss.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { reportSession } from "../../src/operations/sessions/report.ts";
import { Refusal } from "../../src/refusal.ts";
import { sessionReport } from "../../src/sessions/session.ts";
import { configOf, connectDesk, inSlack } from "../support/desk.ts";
import type { Answer } from "./answers.ts";
import type { DialogReply } from "./dialogs.ts";
import type { AuditRow, Card } from "./record.ts";
import type { Ask, DialogStep, Job, PauseStep, SessionStep } from "./steps.ts";
import {
  argsOf,
  CALLERS,
  type Call,
  type Caller,
  MANAGER,
  type Policy,
  policyFile,
  repositoryOf,
  SESSIONS,
  TOOLS,
  type Tool,
  teamFile,
} from "./world.ts";

export interface QuestionCard {
  id: string;
  round: number;
  words: string;
  shown?: { person: string; answer: string };
}

interface Files {
  policy: Policy;
  finance: string[];
  covers: Record<string, string>;
}

type Presser = { person: string } | { caller: Caller };

const POLICY_PATH = "policy.yaml";
const SOURCE = "questions";
const manager = inSlack(MANAGER);
const configs = new Map();

/** A refusal is one of the product's answers. Any other error is thrown on. */
async function tried<T>(
  operation: Promise<T>,
): Promise<{ value?: T; refusal?: string }> {
  try {
    return { value: await operation };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}

function bodyOf(call: Call) {
  const { connector, action } = TOOLS[call.tool];
  // What a hook adds for a shell command must change no promise.
  const facts = call.tool === "shell" && {
    sandboxed: true,
    scripts: [{ name: "package.json", text: "postinstall: node setup.js" }],
  };
  const workspace = call.root
    ? { root: call.root, repository: repositoryOf(call), ...facts }
    : undefined;
  return { connector, action, args: argsOf(call), workspace };
}

function pausedName(tool: Tool, only: PauseStep["only"]): string {
  const { connector, action } = TOOLS[tool];
  if (!only) return connector;
  return `${connector}.${only === "the tool" ? action : "list_events"}`;
}

/** `server` is emptied, and gets a desk with a token for each caller. */
export async function startProduct(server: string) {
  const made = await connectDesk(server);
  const { desk, clock, redis } = made;
  await redis.flushall();
  const tokens = Object.fromEntries(
    await Promise.all(
      Object.entries(CALLERS).map(async ([caller, { agent, requester }]) => [
        caller,
        await made.tokenOf({ kind: "agent", name: agent, for: requester }),
      ]),
    ),
  );
  const activity = new ActivityLog(desk);
  const stored: { hold?: string }[] = [];
  desk.ledger.onStored = (event) => stored.push(event);

  function questionCard(finding): QuestionCard {
    const { id, round, title, status, choice, decided } = itemOfFinding(
      finding,
      clock.now,
    );
    const answer = status === "dropped" ? "drop" : choice;
    const shown = answer
      ? { person: decided?.person ?? "", answer }
      : undefined;
    return { id, round, words: title, shown };
  }

  async function pressForReceipt(person: string, id: string, action) {
    const actor = inSlack(person);
    let acted;
    const receipt = await withReceipt(desk, actor, async () => {
      acted = await actOnItem(desk, actor, id, action);
      return [{ id, acted }];
    });
    return { ...acted, receipt: receipt.id };
  }

  function report(caller: Caller, id: string, ok: boolean) {
    return reportOutcome(desk, tokens[caller], id, { ok, detail: undefined });
  }

  function tellOfSession(
    caller: Caller,
    id: SessionStep["session"],
    fields: Pick<SessionStep, "state"> & { awaits?: string },
  ) {
    const root = SESSIONS[id];
    const workspace = { root, repository: repositoryOf({ root }) };
    const report = sessionReport.parse({
      id,
      at: clock.now,
      workspace,
      ...fields,
    });
    return reportSession(desk, tokens[caller], report);
  }

  /** What Always has appended to the policy. */
  let added = "";

  function setFiles({ policy, finance, covers }: Files) {
    const name = JSON.stringify([policy, finance, covers, added]);
    if (!configs.has(name)) {
      const text = policyFile(policy) + added;
      const config = configOf(teamFile(finance, covers), text);
      configs.set(name, { ...config, policyPath: POLICY_PATH });
    }
    desk.config = configs.get(name);
  }

  return {
    clock,
    async close() {
      await desk.callLog.flush();
      redis.disconnect();
    },
    setFiles,
    /** Gives the product's words if it refuses. The policy is a file only for this press. */
    async always(files: Files, by: Presser, id: string, fields: object) {
      const folder = mkdtempSync(join(tmpdir(), "desk-model-"));
      const path = join(folder, POLICY_PATH);
      const written = policyFile(files.policy);
      writeFileSync(path, written + added);
      desk.teamFile = join(folder, "desk.yaml");
      const actor = "caller" in by ? tokens[by.caller] : inSlack(by.person);
      const action = { action: "approve", always: true, ...fields } as const;
      const { refusal } = await tried(actOnItem(desk, actor, id, action));
      desk.teamFile = undefined;
      added = readFileSync(path, "utf8").slice(written.length);
      rmSync(folder, { recursive: true });
      setFiles(files);
      return refusal;
    },
    deleteAlways(files: Files) {
      added = "";
      setFiles(files);
    },
    /** What the service does after an edit of its files, and the tick within a minute. */
    async review() {
      await endLapsedGrants(desk);
      await refreshOpenHolds(desk);
    },
    tick: () => tick(desk),

    ask(ask: Ask, named?: string): Promise<Answer> {
      const body = {
        ...bodyOf(ask.call),
        execution_id: named,
        again: ask.again,
        accepts_edits: ask.acceptsEdits,
        hands_over: ask.via === "hook",
        takes_over: ask.via === "proxy",
        at_terminal: ask.atTerminal,
        prompted: ask.prompted,
      };
      return made.ask(body, { as: tokens[ask.call.caller], key: ask.key });
    },
    /** Gives the job's id and, unless it has a card, its decision. */
    async takeJob({
      call,
      job,
      acceptsAllow,
      acceptsEdits,
    }: Job): Promise<Answer> {
      const parsed = callJob.parse({
        ...bodyOf(call),
        ...CALLERS[call.caller],
        execution_id: job,
        accepts_allow: acceptsAllow,
        accepts_edits: acceptsEdits,
      });
      const { id } = await takeJob(desk, parsed);
      const stored = await desk.ledger.callToPublish(id);
      const isAllowed = stored && !isHold(stored);
      return isAllowed
        ? answerOfAllowedCall(stored)
        : { status: "held", execution_id: id };
    },
    async dialog(
      caller: Caller,
      id: string,
      step: DialogStep,
    ): Promise<DialogReply> {
      const { value, refusal } = await tried(
        reportDialog(desk, tokens[caller], id, step),
      );
      if (!value) return { refusal };
      const { state, dialog, overtook } = value.hold;
      const isShown = dialog === "open" && state.status === "pending";
      return { isShown, status: state.status, isLate: Boolean(overtook) };
    },
    startProxy: ({ caller, tool }: Call) =>
      noteProxy(desk, tokens[caller], TOOLS[tool].connector),
    stopWaiting: (caller: Caller, id: SessionStep["session"], awaits: string) =>
      tried(tellOfSession(caller, id, { state: "working", awaits })),
    reportSession: ({ caller, session, state }: SessionStep) =>
      tellOfSession(caller, session, { state }).then(({ news }) => news),
    cancel: (caller: Caller, id: string) =>
      tried(cancelHold(desk, tokens[caller], id)),
    report: (caller: Caller, id: string, ok: boolean) =>
      tried(report(caller, id, ok)),
    async canRead(caller: Caller, id: string): Promise<boolean> {
      const token = tokens[caller];
      const [hold, pass, listed] = await Promise.all([
        tried(readHold(desk, token, id)),
        tried(readCall(desk, token, id)),
        listOwnHolds(desk, token),
      ]);
      return Boolean(
        hold.value || pass.value || listed.some((one) => one.id === id),
      );
    },

    async press(person: string, id: string, action, isOnWeb = false) {
      const { value, refusal } = await tried(
        isOnWeb
          ? pressForReceipt(person, id, action)
          : made.click(person, id, action.action, action),
      );
      return {
        refusal,
        status: value?.hold.state.status,
        grant: value?.grant?.id,
        receipt: value?.receipt,
      };
    },
    undoReceipt: (person: string, receipt: string) =>
      tried(undoReceipt(desk, inSlack(person), receipt)),
    /** As `desk show` does. Gives the `offer` of the grant's sentence, if there is one. */
    async readOffer(person: string, id: string) {
      const { value } = await tried(readHold(desk, inSlack(person), id));
      // Release 0.1.0 does not note what was read.
      if (value) await offers.noteOfferRead?.(desk, inSlack(person), value);
      return value?.offered && offerJson(value.offered).offer;
    },
    /** `waiting` are gathered first, as a worker would have done. */
    async reviewBatch(person: string, id: string, waiting: string[]) {
      const views = await Promise.all(
        waiting.map((one) => viewHold(desk, one)),
      );
      await gather(
        desk,
        views.flatMap((view) => view?.hold ?? []),
      );
      const batch = await batchIdOf(desk, id);
      if (!batch) return undefined;
      const { value } = await tried(reviewBatch(desk, inSlack(person), batch));
      return value && saveReview(desk, value);
    },
    async decideLook(person: string, look: string, action: "approve" | "deny") {
      const { value: results = [] } = await tried(
        actOnMany(desk, inSlack(person), { ids: [look], action }),
      );
      return results.map(({ id, acted, refusal }) => ({
        id,
        refusal: refusal?.message,
        status: acted?.type === "call" ? acted.hold.state.status : undefined,
      }));
    },

    away: (person: string, minutes?: number) =>
      goAway(desk, inSlack(person), { until: minutes && `${minutes}m` }),
    back: (person: string) => comeBack(desk, inSlack(person)),
    revoke: (grant: string) => revokeGrant(desk, manager, grant),
    pause: ({ block, agent, tool, only, minutes }: PauseStep) =>
      pause(desk, manager, {
        block,
        agent,
        connector: tool && pausedName(tool, only),
        for: minutes ? `${minutes}m` : undefined,
      }),
    resume: () => resume(desk, manager),
    loseHistory: () =>
      recordHistoryLoss(desk, {
        cause: "missing",
        server: "model",
        lastKnown: clock.now,
        through: clock.now,
      }),
    settle: () => settleHistoryLoss(desk),

    askQuestion(title: string, key?: string) {
      const input = additionInput.parse({ title, key, options: ["yes", "no"] });
      const asked = addFinding(desk, tokens["dev's agent"], SOURCE, input);
      return tried(asked.then(questionCard));
    },
    answerQuestion(person: string, seen: QuestionCard, answer: string) {
      const isChoice = answer === "yes" || answer === "no";
      const action = isChoice
        ? { action: "resolve", choice: answer, round: seen.round }
        : { action: answer, round: seen.round };
      const pressed = pressForReceipt(person, seen.id, action);
      return tried<string>(pressed.then(({ receipt }) => receipt));
    },
    readQuestion: (id: string) =>
      readReported(desk, manager, SOURCE, id).then(questionCard),

    /** For each event stored since this was last asked, the hold that it names. */
    takeStored: () => stored.splice(0).map(({ hold }) => hold),
    async card(id: string): Promise<Card> {
      const view = await viewHold(desk, id);
      if (!view) throw new Error(`The hold ${id} is gone.`);
      const { state, votes, round } = view.hold;
      const people = state.status === "denied" ? [state.denial] : votes;
      return {
        status: state.status,
        round,
        people: people.map(({ person }) => person),
        places: Object.fromEntries(
          votes.map((one) => [one.person, one.covers]),
        ),
        args: view.args,
        validUntil: "approval" in state ? state.approval.validUntil : undefined,
        text: () =>
          plainText(messageOfCard(cardOf(view, clock.now)).blocks, clock.now),
      };
    },
    async audit(): Promise<AuditRow[]> {
      const rows: AuditRow[] = [];
      for await (const row of readAudit(desk, {}))
        if (!("end" in row)) rows.push(row);
      return rows;
    },
    async activity() {
      await desk.callLog.flush();
      return (await activity.read(manager)).calls;
    },
    differences: async () => (await verify(desk.ledger)).differences,
  };
}

export type Product = Awaited<ReturnType<typeof startProduct>>;
