// A desk inside the test's own process, on a real Redis, with a clock that the test moves.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { callRequest } from "../../src/calls/request.ts";
import { runInput } from "../../src/findings/report.ts";
import { readFields } from "../../src/input/fields.ts";
import { CallLog } from "../../src/ledger/call-log.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { connect } from "../../src/ledger/redis/connection.ts";
import { actOnItem } from "../../src/operations/desk/act.ts";
import { reportRun } from "../../src/operations/findings/report.ts";
import { requestCall } from "../../src/operations/holds/request.ts";
import { createToken } from "../../src/operations/oversight/tokens.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { parseTeam } from "../../src/team/team-file.ts";
import { hashOfSecret } from "../../src/team/tokens.ts";
import { sha256 } from "../../src/text/hash.ts";
import { startRedis } from "./redis.mjs";

export const TEAM = `
people:
  lead: { slack: U0LEAD, discord: "1400000000000000001" }
  cfo: { slack: U0CFO }
  oncall: { slack: U0ONCALL }
  dev: { slack: U0DEV }
managers: [lead]
groups:
  finance: [lead, cfo]
`;
export const POLICY = "policy: { default_mode: risk }\n";
export const START = Date.parse("2027-01-04T12:00:00Z");
export const MAIL = { connector: "gmail", action: "send", args: { to: "a" } };

/** A person of TEAM, in Slack. */
export const inSlack = (name) => ({
  surface: "slack",
  chatId: `U0${name.toUpperCase()}`,
});

export function configOf(team, policy) {
  return {
    team: parseTeam(team, "desk.yaml", PLATFORMS).team,
    teamHash: sha256(team),
    policy: parsePolicy(policy, "policy.yaml"),
    problems: [],
  };
}

/** A desk on the Redis at `address`. Two that share `clock` are like two processes. */
export async function connectDesk(
  address,
  {
    team = TEAM,
    policy = POLICY,
    clock = { now: START },
    archiveDir = undefined,
  } = {},
) {
  const redis = await connect(address);
  const log = pino({ level: "silent" });
  const files = { team, policy };
  const desk = {
    ledger: new Ledger(redis, { archiveDir }),
    platforms: [],
    callLog: new CallLog(redis, log),
    config: configOf(team, policy),
    url: "http://desk.test",
    log,
    now: () => clock.now,
  };
  const tokenOf = async (holder) => {
    const secret = await createToken(desk, holder);
    return { surface: "api", token: hashOfSecret(secret), secret };
  };
  const agent = await tokenOf({ kind: "agent", name: "support" });
  return {
    desk,
    redis,
    address,
    clock,
    agent,
    tokenOf,
    pass(ms) {
      clock.now += ms;
    },
    /** Changes the team file, the policy or both. */
    rewrite(changed) {
      Object.assign(files, changed);
      desk.config = configOf(files.team, files.policy);
    },
    /** Makes the policy a file in this folder, as "Always" needs, and gives its path. */
    keepPolicyIn(folder) {
      const path = join(folder, "policy.yaml");
      writeFileSync(path, files.policy);
      const reloadConfig = async () => {
        files.policy = readFileSync(path, "utf8");
        const config = configOf(files.team, files.policy);
        desk.config = { ...config, policyPath: "policy.yaml" };
      };
      Object.assign(desk, {
        teamFile: join(folder, "desk.yaml"),
        reloadConfig,
      });
      reloadConfig();
      return path;
    },
    ask: (body = MAIL, { as = agent, key } = {}) =>
      requestCall(desk, as, readFields(callRequest, body, "The body"), key),
    /** `who` is a name in TEAM, or an actor. */
    click: (who, id, action = "approve", more = {}) =>
      actOnItem(desk, typeof who === "string" ? inSlack(who) : who, id, {
        action,
        ...more,
      }),
    report: (findings, { source = "audit", as = agent, ...more } = {}) =>
      reportRun(
        desk,
        as,
        source,
        readFields(runInput, { findings, ...more }, "The body"),
      ),
    async events(type) {
      const events = [];
      for await (const { event } of desk.ledger.entries()) events.push(event);
      return events.filter((event) => !type || event.type === type);
    },
  };
}

/** Gives a test file one Redis, and returns a function that empties it and makes a desk. */
export function useDesks() {
  let server: Awaited<ReturnType<typeof startRedis>>;
  beforeAll(async () => {
    server = await startRedis();
  });
  afterAll(() => server.close());
  return async (options?) => {
    const admin = await connect(server.url);
    await admin.flushall();
    admin.disconnect();
    const made = await connectDesk(server.url, options);
    onTestFinished(() => made.redis.disconnect());
    return made;
  };
}
