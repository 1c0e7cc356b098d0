// What happens in the stored ledger. test/ledger/fixture.test.ts relies on how it ends.

import { callJob, callRequest } from "../../dist/src/calls/request.js";
import { runInput } from "../../dist/src/findings/report.js";
import { goAway } from "../../dist/src/operations/access/away.js";
import { actOnItem } from "../../dist/src/operations/desk/act.js";
import { reportRun } from "../../dist/src/operations/findings/report.js";
import {
  cancelHold,
  reportOutcome,
} from "../../dist/src/operations/holds/close.js";
import {
  requestCall,
  takeJob,
} from "../../dist/src/operations/holds/request.js";
import {
  recordHistoryLoss,
  settleHistoryLoss,
} from "../../dist/src/operations/oversight/history-loss.js";
import { pause, resume } from "../../dist/src/operations/oversight/pause.js";
import { revokeTokens } from "../../dist/src/operations/oversight/tokens.js";
import { markConnected } from "../../dist/src/operations/schedule/presence.js";
import { tick } from "../../dist/src/operations/schedule/tick.js";
import { parsePolicy } from "../../dist/src/policy/file/load.js";
import { hashOfSecret } from "../../dist/src/team/tokens.js";
import { MINUTE } from "../../dist/src/time/duration.js";
import { playEdits } from "./edits.mjs";
import { playGrants } from "./grants.mjs";
import { playLimits } from "./limits.mjs";
import { playQuestion } from "./question.mjs";
import { playRepeats, playWarning } from "./repeats.mjs";
import { playSession } from "./session.mjs";

const mail = (to) => ({ connector: "gmail", action: "send", args: { to } });
const REFUND = { connector: "stripe", action: "refund", args: { amount: 740 } };
const inSlack = (name) => ({
  surface: "slack",
  chatId: `U0${name.toUpperCase()}`,
});

/** Its secret is `fixture-NAME`, so that tests can use it and nobody takes it for a real one. */
async function knownToken(desk, kind, name, person) {
  const hash = hashOfSecret(`fixture-${name}`);
  await desk.ledger.transact(async (tx) =>
    tx.emit({
      type: "token.created",
      at: desk.now(),
      hash,
      holder: { kind, name, for: person },
    }),
  );
  return { surface: "api", token: hash };
}

export async function playStory(desk) {
  let now = Date.parse("2026-01-05T12:00:00Z");
  desk.now = () => now;
  const pass = (minutes) => {
    now += minutes * MINUTE;
    return tick(desk);
  };
  const fromNow = (minutes) => new Date(now + minutes * MINUTE).toISOString();
  await pass(0);
  const agent = await knownToken(desk, "agent", "support");
  const lead = await knownToken(desk, "person", "lead");
  const cfo = await knownToken(desk, "person", "cfo");
  const ask = async (call, key) =>
    (await requestCall(desk, agent, callRequest.parse(call), key)).execution_id;
  const act = (who, id, action, more) =>
    actOnItem(desk, who, id, { action, ...more });
  const approved = async (call) => {
    const id = await ask(call);
    await act(inSlack("lead"), id, "approve");
    return id;
  };
  const report = (findings, ran_at) =>
    reportRun(desk, agent, "audit", runInput.parse({ findings, ran_at }));

  const loss = { cause: "missing", server: "", lastKnown: now, through: now };
  await recordHistoryLoss(desk, loss);
  await settleHistoryLoss(desk);

  // Calls that end in each way.
  await ask({ connector: "gmail", action: "list", risk: "read" });
  await ask({ connector: "db", action: "drop" });
  const sent = await approved(mail("sent@example.com"));
  await ask(mail("sent@example.com"));
  await reportOutcome(desk, agent, sent, { ok: true, detail: "Sent" });
  await act(lead, await ask(mail("denied@example.com")), "deny", {
    reason: "Wrong customer",
  });
  await cancelHold(desk, agent, await ask(mail("cancelled@example.com")));
  await approved(mail("lapsed@example.com"));
  await ask(mail("expired@example.com"));
  await ask({ ...mail("expired@example.com"), expires_at: fromNow(5) });
  const job = (call, execution_id) =>
    takeJob(desk, callJob.parse({ ...call, agent: "runtime", execution_id }));
  await job({ connector: "db", action: "drop" }, "run-1");
  const queued = await job(mail("queued@example.com"), "run-2");
  await job({ ...mail("queued@example.com"), severity: "P1" }, "run-2");
  await act(lead, queued.id, "approve");

  await playEdits(desk, agent, lead);
  await playGrants(desk, agent, lead);
  await playLimits(desk, agent);
  await playRepeats(desk, agent, lead);
  await playWarning(desk, agent, lead);
  await playQuestion(desk, agent, lead);
  await playSession(
    desk,
    await knownToken(desk, "agent", "coder", "lead"),
    lead,
  );

  // A vote that goes with its token, and a click by someone outside the team.
  const refund = await ask(REFUND);
  await act(cfo, refund, "approve");
  await act(cfo, refund, "undo");
  await act(cfo, refund, "approve");
  await revokeTokens(desk, "cfo");
  await act(inSlack("stranger"), refund, "approve").catch(() => {});
  await ask({ connector: "ops", action: "restart" });

  const findings = [
    { title: "The certificate has expired", severity: "P0" },
    { title: "An index is unused", severity: "P3" },
    { title: "The disk is filling", severity: "P1" },
  ];
  const { ids } = await report(findings);
  await report(findings, fromNow(-600));
  await act(lead, ids[1], "defer", { until: "30m" });
  await report(findings.slice(0, 2));
  await goAway(desk, lead, { until: "10m" });
  await pass(11);
  await pass(35);

  // A pause that voids an approval, and blocks one hold and the repeat of a used one.
  await approved(mail("blocked@example.com"));
  await approved(mail("sealed@example.com"));
  await ask(mail("sealed@example.com"), "key-1");
  await pause(desk, lead, { block: true });
  await ask(mail("blocked@example.com"));
  await ask(mail("sealed@example.com"), "key-1");
  await resume(desk, lead);

  // Another policy rules the open holds anew, and then the first is back.
  const { config } = desk;
  desk.config = {
    ...config,
    policy: parsePolicy("policy: { default_mode: risk }\n", "policy.yaml"),
  };
  await pass(1);
  desk.config = config;
  await pass(1);

  // What is left for a later release to carry on with.
  await approved(mail("approved@example.com"));
  await approved(mail("used@example.com"));
  await ask(mail("used@example.com"), "key-2");
  await act(lead, refund, "approve");
  await markConnected(desk, "slack");
  await desk.callLog.flush();
}
