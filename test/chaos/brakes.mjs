// The ways in which people take a yes back: a pause, a change of policy or team, a revocation, a denial.
import { send } from "./http.mjs";
import {
  CHANNELS,
  KEEPER,
  MANAGER,
  policyFile,
  teamFile,
  tempsOf,
} from "./team.mjs";
import { Trial } from "./trial.mjs";

const PAUSED = "released past a pause";
const BLOCKED = "released against the policy";
const VOID = "released on a void vote";
const isFull = (text) => /Redis is full|OOM/.test(text);

/** One of two approved calls is collected, which shows that the other would have run too. */
async function approveTwins(run, trial, token) {
  const twins = ["open twin", "open barred"];
  await Promise.all(twins.map((call) => trial.approve(call, token)));
  const { status } = await trial.ask("open twin");
  if (status === 200) run.count("twins released");
}

async function newToken(run, person) {
  return (await run.desk(["token", "create", "--person", person])).trim();
}

/** `onFailure` hears each try that failed. One that finds the token gone follows one that was cut short. */
function revoke(run, token, onFailure = () => {}) {
  return run.desk(["token", "revoke", token], (error) => {
    onFailure(error);
    return error.includes("No token in use");
  });
}

/** Each process reads the files for itself, so a change is in force only once each API process `shows` it. */
async function untilEachApi(run, path, options, shows) {
  for (const member of run.cluster.having("api")) {
    const hasIt = async () => {
      const answer = member.isUp && (await send(member.url + path, options));
      return answer && shows(answer);
    };
    await run.until(hasIt, `a change to show in ${path}`);
  }
}

async function pause(run, trial, chance) {
  const { connector } = trial;
  await approveTwins(run, trial);
  await trial.manage("/v1/pause", { connector });
  trial.bar(PAUSED, "open barred");
  const allowed = trial.bar(PAUSED, "look");
  // The approved call is left until the pause is over, and must be void even then.
  await trial.ask("look");
  allowed.until = Date.now();
  await trial.manage("/v1/resume", { connector });

  const shop = { connector: `shop${chance.below(CHANNELS)}` };
  const noted = { ...shop, sentAt: Date.now(), at: Infinity };
  run.pauses.push(noted);
  await trial.manage("/v1/pause", shop);
  noted.at = Date.now();
  await trial.manage("/v1/resume", shop);
}

async function changePolicy(run, trial) {
  await approveTwins(run, trial);
  run.files.blocked.push(trial.connector);
  run.write("policy.yaml", policyFile(run.files));
  const probe = { token: run.tokens[KEEPER], body: trial.requestOf("look") };
  await untilEachApi(run, "/v1/calls", probe, ({ status }) => status === 403);
  trial.bar(BLOCKED, "open barred");
  trial.bar(BLOCKED, "look");
}

/** In turn, a person leaves the team, and another only the group that approves. */
async function changeTeam(run, trial) {
  const { removed, demoted } = run.files;
  const number = removed.length + demoted.length;
  const person = tempsOf(run.options)[number];
  const token = await newToken(run, person);
  await approveTwins(run, trial, token);
  await trial.ask("open probe");
  (number % 2 ? demoted : removed).push(person);
  run.write("desk.yaml", teamFile(run));
  const path = `/v1/calls/${trial.idOf("open probe")}`;
  // A failover may have taken the probe, and then nothing shows when the change came.
  let isShown = true;
  await untilEachApi(run, path, { token }, ({ status }) => {
    if (status === 404) isShown = false;
    return [401, 403, 404].includes(status);
  });
  if (isShown) trial.bar(VOID, "open barred");
}

async function revokeToken(run, trial) {
  const token = await newToken(run, MANAGER);
  await approveTwins(run, trial, token);
  await revoke(run, token);
  trial.bar(VOID, "open barred");
  trial.bar(VOID, "open later");
  await trial.approve("open later", token);
}

export const CHANGES = {
  pauses: pause,
  "policy changes": changePolicy,
  "team changes": changeTeam,
  revocations: revokeToken,
};

export async function change(run, name, chance) {
  const trial = new Trial(run);
  await CHANGES[name](run, trial, chance);
  await trial.tryBars();
}

/** Leaves Redis no room, and meanwhile denies a call, pauses a connector and revokes a token. */
export async function fill(run) {
  const [trial, paused] = [new Trial(run), new Trial(run)];
  const token = await newToken(run, MANAGER);
  await Promise.all([
    trial.ask("open denied"),
    trial.approve("open barred", token),
    paused.approve("open barred"),
  ]);
  const makeRoom = () => run.store.call("CONFIG", "SET", "maxmemory", "0");
  const watch = (brake) => (text) => {
    if (!isFull(text)) return;
    trial.faults.push({ kind: "brake failed", what: `${brake}: ${text}` });
    makeRoom().catch(run.abort);
  };
  const watched = (brake) => () => (answer) =>
    watch(brake)(answer?.body.detail);
  const { connector } = paused;
  const newHold = {
    token: run.tokens[KEEPER],
    body: trial.requestOf("open more"),
  };

  await run.cluster.sparing("api", async () => {
    await run.store.call("CONFIG", "SET", "maxmemory", "1");
    await untilEachApi(run, "/v1/calls", newHold, (answer) =>
      isFull(answer.body.detail),
    );
    const deny = { action: "deny", round: undefined };
    const [denial] = await Promise.all([
      trial.decide("open denied", run.tokens[MANAGER], deny, watched("deny")),
      paused.manage("/v1/pause", { connector }, watched("pause")),
      revoke(run, token, watch("revoke")),
    ]);
    // Its first answer may have been lost.
    const wasRepeat = denial.body.detail?.includes("earlier press counted");
    if (denial.status !== 200 && !wasRepeat)
      trial.faults.push({ kind: "brake failed", what: denial.body.detail });
    await makeRoom();
  });
  trial.bar("released after a denial", "open denied");
  trial.bar(VOID, "open barred");
  paused.bar(PAUSED, "open barred");
  await trial.decide("open denied", run.tokens[MANAGER], { action: "approve" });
  await paused.manage("/v1/resume", { connector });
  await Promise.all([trial.tryBars(), paused.tryBars()]);
}
