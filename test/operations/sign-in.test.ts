import { expect, test } from "vitest";
import { NO_TEAM_FILE } from "../../src/config/config.ts";
import { asPerson } from "../../src/operations/access/identify.ts";
import {
  actorOfSession,
  signIn,
  signInLink,
} from "../../src/operations/access/sign-in.ts";
import { recordConfig } from "../../src/operations/schedule/record-config.ts";
import { soloTeam } from "../../src/team/team-file.ts";
import { hashOfSecret } from "../../src/team/tokens.ts";
import { inSlack, POLICY, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const teamOf = (...names) =>
  `people: { ${names.map((name) => `${name}: { slack: U0${name.toUpperCase()} }`)} }\nmanagers: [${names}]\n`;

async function prepare(policy = POLICY) {
  const made = await freshDesk({ team: teamOf("lead", "cfo"), policy });
  const { desk } = made;
  await recordConfig(desk);
  const link = async (actor) =>
    new URL((await signInLink(desk, actor)).url).searchParams.get("code");
  const nameOf = (actor) =>
    asPerson(desk, actor).then(
      ({ person }) => person,
      () => undefined,
    );
  return {
    ...made,
    origins: {
      owner: await made.tokenOf({ kind: "owner" }),
      token: await made.tokenOf({ kind: "person", name: "lead" }),
      chat: inSlack("lead"),
    },
    link,
    nameOf,
    session: async (actor) => signIn(desk, await link(actor)),
    async whose(session) {
      const actor = await actorOfSession(desk, session);
      return actor && nameOf(actor);
    },
    setTeam(team) {
      made.rewrite({ team });
      return recordConfig(desk);
    },
  };
}

test("the owner's sign-in and link stay their person's when the managers are reordered", async () => {
  const { desk, origins, link, session, whose, setTeam } = await prepare();
  const [secret, code] = [
    await session(origins.owner),
    await link(origins.owner),
  ];
  await setTeam(teamOf("cfo", "lead"));
  expect(await whose(secret)).toBe("lead");
  expect(await whose(await signIn(desk, code))).toBe("lead");
});

test.each(["owner", "token", "chat"])(
  "a sign-in by %s ends for good when its person leaves",
  async (how) => {
    const { desk, origins, link, session, whose, setTeam } = await prepare();
    const [secret, code] = [
      await session(origins[how]),
      await link(origins[how]),
    ];
    await setTeam(teamOf("cfo"));
    expect(await whose(secret)).toBeUndefined();
    await setTeam(teamOf("lead", "cfo"));
    expect(await whose(await session(origins.chat))).toBe("lead");
    expect(await whose(secret)).toBeUndefined();
    await expect(signIn(desk, code)).rejects.toMatchObject({
      code: "unauthenticated",
    });
  },
);

test("a sign-in does not follow a chat account to another person", async () => {
  const { origins, session, whose, setTeam } = await prepare();
  const secret = await session(origins.chat);
  await setTeam(
    "people: { lead: {}, cfo: { slack: U0LEAD } }\nmanagers: [cfo]",
  );
  expect(await whose(secret)).toBeUndefined();
});

test("a person's token does not pass to the next holder of their name", async () => {
  const { origins, nameOf, setTeam } = await prepare();
  await setTeam(teamOf("cfo", "lead"));
  expect(await nameOf(origins.token)).toBe("lead");
  await setTeam(teamOf("cfo"));
  await setTeam(teamOf("lead", "cfo"));
  expect(await nameOf(origins.token)).toBeUndefined();
});

test("a start with no team file revokes no token", async () => {
  const { desk, origins, nameOf, setTeam } = await prepare();
  desk.config = { ...desk.config, team: soloTeam(), teamHash: NO_TEAM_FILE };
  await recordConfig(desk);
  await setTeam(teamOf("lead", "cfo"));
  expect(await nameOf(origins.token)).toBe("lead");
});

test("a link lasts ten minutes, and a session seven days", async () => {
  const { redis, origins, link, session } = await prepare();
  const minutesOf = async (kind, secret) =>
    Math.round((await redis.ttl(`desk:${kind}:${hashOfSecret(secret)}`)) / 60);
  expect(await minutesOf("link", await link(origins.chat))).toBe(10);
  expect(await minutesOf("session:person", await session(origins.chat))).toBe(
    7 * 24 * 60,
  );
});

test("the owner's token is one vote, whoever is first manager", async () => {
  const { origins, ask, click, setTeam } = await prepare(
    `${POLICY}policies: [{ match: gmail.*, action: require_approval, quorum: 2 }]`,
  );
  const { execution_id: id } = await ask();
  await click(origins.owner, id);
  await setTeam(teamOf("cfo", "lead"));
  await expect(click(origins.owner, id)).rejects.toThrow("voted as lead");
  expect((await ask()).status).toBe("pending_approval");
});

test.each(["owner", "chat", "token"])(
  "a link or session that names no person is refused, though made by %s",
  async (how) => {
    const { desk, redis, origins } = await prepare();
    const { secret: _secret, ...origin } = origins[how];
    await redis.set(`desk:link:${hashOfSecret("old")}`, JSON.stringify(origin));
    const sessionKey = `desk:session:person:${hashOfSecret("old")}`;
    await redis.set(sessionKey, JSON.stringify(origin));
    expect(await actorOfSession(desk, "old")).toBeUndefined();
    await expect(signIn(desk, "old")).rejects.toMatchObject({
      code: "unauthenticated",
    });
  },
);
