import { describe, expect, onTestFinished, test } from "vitest";
import { groupLookup } from "../../adapters/chat/groups.ts";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { checkPlatform } from "../../cli/commands/doctor/platforms.ts";
import { readSettings } from "../../cli/settings.ts";
import { callJob } from "../../src/calls/request.ts";
import { readFields } from "../../src/input/fields.ts";
import { holds } from "../../src/ledger/views/views.ts";
import { actOnItem } from "../../src/operations/desk/act.ts";
import { actOnMany } from "../../src/operations/desk/act-on-many.ts";
import {
  reviewBatch,
  saveReview,
} from "../../src/operations/desk/batch-review.ts";
import { batchIdOf } from "../../src/operations/holds/batches.ts";
import { watchApprovers } from "../../src/operations/holds/missing-approvers.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { auditRowOf } from "../../src/reports/audit-rows.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { configOf, connectDesk } from "../support/desk.ts";
import { teamFor, useRigs } from "./rig.ts";

const WITH_GROUPS = PLATFORMS.filter(({ ids }) => ids.group);
const NAMES = WITH_GROUPS.map(({ name }) => name);
const POLICY = `
policy: { default_mode: risk }
policies:
  - { match: ops.restart, action: require_approval, approvers: [rota], editable: [host] }
  - { match: ops.scale, action: require_approval, approvers: [rota, lead], grant: { up_to: 8h, same: [host] } }
  - { match: ops.wipe, action: require_approval, approvers: [rota, lead], quorum: 2 }
  - { match: ops.deploy, action: require_approval, approvers: [rota], self_approve: false }
  - { match: ops.page, action: require_approval, escalate: { after: 30m, to: [rota] } }
`;
const call = (action, more = {}) => ({
  connector: "ops",
  action,
  args: { host: "a" },
  ...more,
});
const startRig = useRigs();

/** The group has `dev`, who is under people, and `stranger` and `other`, who are not. */
async function start(names) {
  const rig = await startRig(names);
  const { fakes, desk } = rig;
  const ids = fakes.map((one) => `${one.name}: "${one.groups.rota}"`);
  const team = teamFor(fakes).replace(
    "groups:",
    `groups:\n  rota: { ${ids.join(", ")} }`,
  );
  rig.rewrite({ team, policy: POLICY });
  const settings = readSettings(
    Object.assign({}, ...fakes.map(({ env }) => env)),
  );
  const directory = (chat = settings.chat) =>
    groupLookup(PLATFORMS, chat, desk.now);
  desk.directory = directory();
  const idOf = (name, { users } = rig.chat) =>
    users[name] ?? `${users.stranger.slice(0, -1)}9`;
  const setMembers = (...members) => {
    for (const fake of fakes)
      fake.setMembers(
        fake.groups.rota,
        members.map((name) => idOf(name, fake)),
      );
  };
  setMembers("dev", "stranger", "other");
  return {
    ...rig,
    team,
    settings,
    directory,
    idOf,
    setMembers,
    as: (name, fake = rig.chat) => ({
      surface: fake.name,
      chatId: idOf(name, fake),
    }),
    open: async (action, more, options) =>
      (await rig.ask(call(action, more), options)).execution_id,
    vote: (actor, id, action = "approve", more = {}) =>
      actOnItem(desk, actor, id, { action, ...more }),
    lookUps: () => rig.chat.requests.filter(({ kind }) => kind === "members"),
  };
}

describe.each(NAMES)("too few approvers on %s", (name) => {
  async function startWatched() {
    const rig = await start(name);
    /** The manager's desk once the group has these members. */
    const deskWith = async (...members) => {
      rig.setMembers(...members);
      rig.pass(MINUTE);
      await watchApprovers(rig.desk);
      return rig.titles();
    };
    return { ...rig, deskWith };
  }

  test("calls for an empty group are one item for the managers, who get no vote by it", async () => {
    const { open, deskWith, vote, as } = await startWatched();
    const id = await open("restart");
    await open("restart", { args: { host: "b" } });
    expect(await deskWith()).toContain(
      `2 calls cannot be approved. The group rota is empty on ${name}.`,
    );
    await expect(vote(as("lead"), id)).rejects.toThrow("someone in rota");
    expect(await deskWith("stranger")).toBe("");
  });

  test("someone who is both named and a member counts once towards a quorum", async () => {
    const { open, deskWith } = await startWatched();
    await open("wipe");
    expect(await deskWith("lead")).toContain(
      "needs 2 approvals from rota or lead, and only 1 can",
    );
    expect(await deskWith("stranger")).not.toContain("cannot be approved");
  });

  test.each(["dev", "stranger"])(
    "a group with only its requester, %s, left is too small",
    async (who) => {
      const { open, deskWith, idOf, tokenOf } = await startWatched();
      const as = await tokenOf({ kind: "agent", name: "relay", relay: true });
      await open("deploy", { requester: idOf(who) }, { as });
      expect(await deskWith(who)).toContain("It bars the requester");
      expect(await deskWith(who, "other")).toBe("");
    },
  );

  test("a group that cannot be looked up is named, unless others can approve", async () => {
    const { desk, open, deskWith, directory } = await startWatched();
    desk.directory = directory({});
    await open("scale");
    expect(await deskWith("dev")).not.toContain("cannot be approved");
    await open("restart");
    expect(await deskWith("dev")).toContain(
      `Who is in rota on ${name} could not be checked`,
    );
  });

  test("someone who joins an empty group can decide at once, and the item leaves with the call", async () => {
    const { desk, open, deskWith, setMembers, vote, as } = await startWatched();
    const id = await open("restart");
    setMembers();
    await watchApprovers(desk);
    setMembers("stranger");
    await vote(as("stranger"), id, "deny");
    expect(await deskWith()).toBe("");
  });
});

describe.each(NAMES)("a group on %s", (name) => {
  test("is pinged, and a member with no entry approves on the card, on the record", async () => {
    const { chat, open, ask, events, lookUps } = await start(name);
    const card = await chat.message(await open("restart"));
    expect(card.pings).toEqual([chat.groups.rota]);
    expect(lookUps()).toEqual([]);
    await (await chat.click(card, "Approve", chat.users.cfo)).shown(
      "Ask someone in rota",
    );
    await (await chat.click(card, "Details", chat.users.stranger)).shown(
      "restart",
    );
    await chat.click(card, "Approve", chat.users.stranger);
    await chat.message(/Approved by .* of rota/);
    expect((await ask(call("restart"))).status).toBe("approved");
    expect(auditRowOf((await events("hold.voted"))[0])).toMatchObject({
      person: `${chat.users.stranger} (${name})`,
      chat_id: chat.users.stranger,
      group: "rota",
    });
  });

  test("gives its members nothing beyond its own calls", async () => {
    const { chat, open, vote, as, setMembers, desk } = await start(name);
    setMembers("stranger", "dev");
    const id = await open("scale");
    await expect(vote(as("other"), id)).rejects.toThrow("not in rota");
    await expect(readHold(desk, as("other"), id)).rejects.toThrow(
      "not in rota",
    );
    await expect(
      vote({ ...as("stranger"), outsider: true }, id),
    ).rejects.toThrow("another workspace");
    await expect(vote(as("stranger"), await open("page"))).rejects.toThrow(
      "not for a chat group",
    );
    for (const member of ["stranger", "dev"])
      await expect(
        vote(as(member), id, "approve", { grant: "1h" }),
      ).rejects.toThrow("not more like it");
    for (const words of ["", "login", "pause"])
      await (await chat.command(chat.users.stranger, words)).shown(
        "on their cards",
      );
  });

  test("puts its calls on the desk of a listed member, who decides with a token too", async () => {
    const { open, titles, vote, tokenOf, statusOf } = await start(name);
    const id = await open("restart");
    expect(await titles("dev")).toContain("ops.restart");
    expect(await titles("cfo")).not.toContain("ops.restart");
    await vote(await tokenOf({ kind: "person", name: "dev" }), id);
    expect(await statusOf(id)).toBe("approved");
  });

  test("another process finds at collection that the approver has left", async () => {
    const rig = await start(name);
    const { open, vote, as, team, clock, agent } = rig;
    const api = await connectDesk(rig.address, { team, policy: POLICY, clock });
    onTestFinished(() => api.redis.disconnect());
    const collect = () => api.ask(call("restart"), { as: agent });
    const id = await open("restart");
    await vote(as("stranger"), id);
    api.desk.directory = rig.directory({});
    await expect(collect()).rejects.toThrow(/has no \w+ token/);
    api.desk.directory = rig.directory();
    rig.setMembers("other");
    expect((await collect()).status).toBe("pending_approval");
    rig.pass(MINUTE / 2);
    await expect(vote(as("stranger"), id)).rejects.toThrow("not in rota");
    await vote(as("other"), id);
    expect((await collect()).status).toBe("approved");
  });

  test("an outage counts no press, releases nothing and loses no vote", async () => {
    const { chat, open, vote, as, pass, ask, desk, statusOf } =
      await start(name);
    const id = await open("restart");
    await vote(as("stranger"), id);
    const waiting = await open("scale");
    const card = await chat.message(waiting);
    pass(MINUTE / 2);
    chat.fail("members", "server_error", { times: Infinity });
    await (await chat.click(card, "Approve", chat.users.stranger)).shown(
      "could not be checked",
    );
    await expect(ask(call("restart"))).rejects.toMatchObject({
      code: "unavailable",
    });
    await refreshOpenHolds(desk);
    expect([await statusOf(id), await statusOf(waiting)]).toEqual([
      "approved",
      "pending",
    ]);
    await vote(as("lead"), waiting);
    chat.heal();
    expect((await ask(call("restart"))).status).toBe("approved");
  });

  test("at a rate limit nothing is looked up until its time is over", async () => {
    const { chat, open, vote, as, pass, statusOf } = await start(name);
    const id = await open("restart");
    pass(MINUTE);
    chat.fail("members", "rate_limit", { retryAfter: 90 });
    const lookUps = () =>
      chat.requests.filter(({ kind }) => kind === "members").length;
    await expect(vote(as("stranger"), id)).rejects.toThrow(
      "could not be checked",
    );
    const before = lookUps();
    pass(MINUTE);
    await expect(vote(as("other"), id)).rejects.toThrow("another 30s");
    expect(lookUps()).toBe(before);
    pass(MINUTE);
    await vote(as("stranger"), id);
    expect(await statusOf(id)).toBe("approved");
  });

  test("a queued call's last vote checks the earlier ones", async () => {
    const { chat, desk, vote, as, pass, setMembers, statusOf } =
      await start(name);
    const job = call("wipe", { agent: "runner", execution_id: "e1" });
    const { id } = await takeJob(desk, readFields(callJob, job, "The job"));
    await vote(as("stranger"), id);
    pass(MINUTE / 2);
    chat.fail("members", "server_error", { times: Infinity });
    await expect(vote(as("lead"), id)).rejects.toThrow("could not be checked");
    chat.heal();
    setMembers("other");
    await vote(as("lead"), id);
    expect(await statusOf(id)).toBe("pending");
    await vote(as("other"), id);
    expect(await statusOf(id)).toBe("used");
  });

  test("a member who is then listed under people still has one vote", async () => {
    const { open, vote, as, team, rewrite, idOf, desk } = await start(name);
    const id = await open("wipe");
    await vote(as("stranger"), id);
    await vote(as("stranger"), id);
    rewrite({
      team: team.replace(
        "people:",
        `people:\n  sam: { ${name}: "${idOf("stranger")}" }`,
      ),
    });
    await vote(as("stranger"), id);
    expect(await desk.ledger.get(holds, id)).toMatchObject({
      state: { status: "pending" },
      votes: [{ person: "sam" }],
    });
  });

  test("a barred requester cannot approve as a member, whatever they were called", async () => {
    const { open, vote, as, idOf, tokenOf, ask } = await start(name);
    const relay = {
      as: await tokenOf({ kind: "agent", name: "bot", relay: true }),
    };
    for (const [requester, barred] of [
      [idOf("stranger"), "stranger"],
      ["dev", "dev"],
    ]) {
      const id = await open("deploy", { requester }, relay);
      await expect(vote(as(barred), id)).rejects.toThrow("You started this");
      await vote(as("other"), id);
      expect((await ask(call("deploy", { requester }), relay)).status).toBe(
        "approved",
      );
    }
    const id = await open("deploy", { requester: "ursula" }, relay);
    await expect(vote(as("stranger"), id)).rejects.toThrow(
      "cannot tell you apart",
    );
    await vote(as("stranger"), id, "deny");
  });

  test("a member edits and undoes, but only while a member", async () => {
    const { open, vote, as, ask, pass, setMembers } = await start(name);
    const edits = { accepts_edits: true };
    const id = await open("restart", edits);
    await vote(as("stranger"), id, "deny");
    await expect(vote(as("other"), id, "undo")).rejects.toThrow(
      "Only the person",
    );
    await vote(as("stranger"), id, "undo");
    await vote(as("stranger"), id, "approve", { args: { host: "b" } });
    setMembers("other");
    pass(MINUTE / 2);
    await expect(vote(as("stranger"), id, "undo")).rejects.toThrow(
      "not in rota",
    );
    expect((await ask(call("restart", edits))).status).toBe("pending_approval");
    await vote(as("other"), id, "approve", { args: { host: "c" } });
    expect((await ask(call("restart", edits))).args).toEqual({ host: "c" });
  });

  test("a member reviews and approves a batch, with one look-up", async () => {
    const { chat, open, desk, as, events, lookUps, settled } =
      await start(name);
    const ids = [];
    for (const host of "abcde")
      ids.push(await open("restart", { args: { host } }));
    await settled();
    const card = await chat.message("The first expires");
    expect(card.pings).toEqual([chat.groups.rota]);
    const batch = await batchIdOf(desk, ids[4]);
    const look = await saveReview(
      desk,
      await reviewBatch(desk, as("stranger"), batch),
    );
    await actOnMany(desk, as("stranger"), {
      action: "approve",
      ids: [look.id],
    });
    expect(await events("hold.approved")).toHaveLength(5);
    expect(lookUps()).toHaveLength(1);
  });

  test("an escalation pings it, and only then may it decide", async () => {
    const { chat, open, pass, desk, vote, as, statusOf } = await start(name);
    const id = await open("page");
    expect((await chat.message(id)).pings).toEqual([chat.users.lead]);
    pass(31 * MINUTE);
    await refreshOpenHolds(desk);
    await expect
      .poll(() => chat.messages()[1]?.pings)
      .toContain(chat.groups.rota);
    await vote(as("stranger"), id);
    expect(await statusOf(id)).toBe("approved");
  });

  test("doctor reads it, and names a wrong id", async () => {
    const { chat, settings, team } = await start(name);
    const entry = WITH_GROUPS.find((one) => one.name === name);
    const resultWith = async (id) => {
      const config = configOf(team.replace(chat.groups.rota, id), POLICY);
      const checks = await checkPlatform(entry, settings, config.team);
      return checks.find((check) => check.name.endsWith("group rota")).result;
    };
    expect(await resultWith(chat.groups.rota)).toBe("ok");
    expect(await resultWith(chat.groups.missing)).toBe("failed");
  });
});

test("one person on two platforms cannot meet a quorum", async () => {
  const { fakes, open, vote, as, statusOf, team, rewrite, tokenOf } =
    await start(NAMES);
  const [here, there] = fakes;
  const twice = "cannot tell that you are someone else";
  const id = await open("wipe");
  await vote(as("stranger", here), id);
  await expect(vote(as("stranger", there), id)).rejects.toThrow(twice);
  await vote(as("other", here), id);
  expect(await statusOf(id)).toBe("approved");

  const listed = await open("wipe", { args: { host: "b" } });
  await vote(as("dev", here), listed);
  await vote(as("dev", there), listed);
  expect(await statusOf(listed)).toBe("pending");

  // With no id of lead's on that platform, any member there could be lead.
  rewrite({ team: team.replace(`${here.name}: "${here.users.lead}", `, "") });
  const half = await open("wipe", { args: { host: "c" } });
  await vote(await tokenOf({ kind: "person", name: "lead" }), half);
  await expect(vote(as("stranger", here), half)).rejects.toThrow(twice);
  await vote(as("stranger", there), half);
  expect(await statusOf(half)).toBe("approved");
});

test.each([
  ["rota: { slack: '@oncall' }\nmanagers: [lead]", "not its handle"],
  ["rota: {}\nmanagers: [lead]", "has no id"],
  ["rota: { slack: S0ROTA }\nmanagers: [lead, rota]", "a chat group"],
])("the team file refuses %j", (text, cause) => {
  expect(() =>
    configOf(`people: { lead: {} }\ngroups:\n  ${text}`, POLICY),
  ).toThrow(cause);
});
