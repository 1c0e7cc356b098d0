import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startDiscord, startSlack } from "../../fakes/index.mjs";
import { folderFor, tokenFlags } from "./folder.ts";

test("init writes files that load, and a second run changes nothing", async () => {
  const folder = await folderFor();
  folder.write(".gitignore", "node_modules");
  const first = await folder.desk(["init", "--person", "Lead", "--json"]);
  expect(JSON.parse(first.stdout).written).toEqual(
    expect.arrayContaining([
      "desk.yaml",
      "policies/default.yaml",
      ".gitignore",
    ]),
  );
  expect(folder.read(".gitignore")).toBe("node_modules\n.env\n.desk/\n");
  const doctor = await folder.desk(["doctor"]);
  expect(doctor).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("with lead"),
  });
  expect(
    JSON.parse((await folder.desk(["init", "--json"])).stdout).written,
  ).toEqual([]);
});

test("with no terminal and no tokens, init gives the manifest and the invite, and ends", async () => {
  const folder = await folderFor();
  const { code, stdout } = await folder.desk([
    "init",
    "--slack",
    "--discord-app-id",
    "42",
  ]);
  expect(code).toBe(0);
  expect(stdout).toContain(
    "https://api.slack.com/apps?new_app=1&manifest_json=",
  );
  expect(stdout).toContain(
    "client_id=42&scope=bot+applications.commands&permissions=274878008320",
  );
  expect(
    JSON.parse(folder.read("slack-manifest.json")).settings.socket_mode_enabled,
  ).toBe(true);
});

test("flags add to the files that are there, and disturb nothing else in them", async () => {
  const slack = await startSlack();
  const team =
    "# Ours\r\npeople:\r\n  lead:   { discord: 1400000000000000001 }  # me\r\nmanagers: [lead]\r\n";
  const folder = await folderFor(slack, { team });
  folder.write(
    ".env",
    "\uFEFFexport SLACK_BOT_TOKEN=xoxb-old\r\n# Mine\r\nOTHER='a b'",
  );
  const ids = [
    "--slack-user",
    "U0LEAD",
    "--slack-channel",
    slack.channels.approvals,
  ];
  const { code, stdout } = await folder.desk([
    "init",
    ...tokenFlags(slack),
    ...ids,
  ]);
  expect(code).toBe(0);
  expect(stdout).not.toContain("fake");
  expect(folder.read("desk.yaml")).toBe(
    `${team.replace(/lead: .*#/, "lead: { discord: 1400000000000000001, slack: U0LEAD } #")}channels: { default: { slack: C0APPROVALS } }\r\n`,
  );
  expect(folder.read(".env")).toBe(
    "\uFEFFexport SLACK_BOT_TOKEN=xoxb-fake-bot\r\n# Mine\r\nOTHER='a b'\r\nSLACK_APP_TOKEN=xapp-fake-app\r\n",
  );
  expect(statSync(join(folder.dir, ".env")).mode & 0o777).toBe(0o600);
});

test("a person is added by id alone, but never with someone else's", async () => {
  const folder = await folderFor(undefined, {
    team: "people:\n  lead: { slack: U0LEAD }\nmanagers: [lead]\n",
  });
  const add = (id) =>
    folder.desk(["init", "--person", "cfo", "--slack-user", id]);
  expect(await add("U0LEAD")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("same slack id"),
  });
  const { code, stdout } = await add("U0CFO");
  expect(code).toBe(0);
  expect(stdout).not.toContain("Create the app");
  expect(folder.read("desk.yaml")).toMatch(
    /cfo: \{.*slack: U0CFO \}\nmanagers: \[lead\]/,
  );
});

test.each([startSlack, startDiscord])(
  "a token that the platform refuses is not saved (%#)",
  async (start) => {
    const chat = await start();
    const folder = await folderFor(chat);
    chat.revokeTokens();
    const { code, stdout } = await folder.desk(["init", ...tokenFlags(chat)]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ .* token.*\n +Fix: /);
    expect(existsSync(join(folder.dir, ".env"))).toBe(false);
  },
);

test.each([
  [["--slack-bot-token", "xapp-swapped"], "starts with xoxb-"],
  [["--slack-channel", "#approvals"], "not a name"],
  [["--slack-channel", "general"], "not a name"],
  [["--discord-user", "lead"], "not a name"],
  [["--timezone", "Lisbon"], "Europe/Lisbon"],
  [["--wait", "soon"], "10m"],
])("%j is wrong usage, and writes nothing", async (flags, hint) => {
  const folder = await folderFor(undefined, { own: true });
  const { code, stderr } = await folder.desk(["init", ...flags]);
  expect(code).toBe(2);
  expect(stderr).toContain(hint);
  expect(readdirSync(folder.dir)).toEqual([]);
});

test("--group adds the person to each group once, and refuses a slip before it writes", async () => {
  const team =
    "people:\n  lead: {}\nmanagers: lead # ours\ngroups:\n  finance:\n    - lead\n";
  const folder = await folderFor(undefined, { team });
  const add = (...groups) =>
    folder.desk([
      "init",
      "--person",
      "Ana",
      ...groups.flatMap((one) => ["--group", one]),
    ]);
  expect(await add("finanse")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean finance?"),
  });
  expect(folder.read("desk.yaml")).toBe(team);
  const { stdout } = await add("Finance,managers", "night", "finance");
  expect(stdout).toContain("Added ana to a new group, night,");
  expect(folder.read("desk.yaml")).toContain(
    "managers: [ lead, ana ] # ours\ngroups:\n  finance:\n    - lead\n    - ana\n  night: [ ana ]\n",
  );
});
