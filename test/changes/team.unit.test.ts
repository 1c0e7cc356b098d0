import { expect, test } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { lineOf } from "../../src/changes/change.ts";
import { compareSettings } from "../../src/changes/setting.ts";
import { outlineOfTeam } from "../../src/changes/team.ts";
import { parseTeam } from "../../src/team/team-file.ts";

const TEAM = {
  people: { lead: { slack: "U0LEAD" }, cfo: {} },
  managers: ["lead"],
  groups: { finance: ["cfo"] },
  sources: { audit: { expect_every: "1h" } },
};

const outlineOf = (changed) =>
  outlineOfTeam(
    parseTeam(JSON.stringify({ ...TEAM, ...changed }), "desk.yaml", PLATFORMS),
  );
const lines = (before, after) =>
  compareSettings(
    JSON.parse(JSON.stringify(outlineOf(before))),
    outlineOf(after),
  ).map(lineOf);
const people = (changed) => ({ people: { ...TEAM.people, ...changed } });
const hook = (url) => ({
  agents: { bot: { webhook: { url, secret_env: "HOOK" } } },
});

test.each([
  [people({ dev: {} }), "Loosens: people: added dev"],
  [{ links: ["Help.Example.com"] }, "Loosens: links: none → help.example.com"],
  [{ managers: ["lead", "finance"] }, "Loosens: managers: added cfo"],
  [
    { groups: { finance: ["cfo", "lead"] } },
    "Loosens: groups.finance: added lead",
  ],
  [
    people({ cfo: { slack: "U0CFO" } }),
    "Loosens: cfo's chat ids: none → slack U0CFO",
  ],
  [
    { groups: { ...TEAM.groups, oncall: { slack: "S0ONCALL" } } },
    "Loosens: groups.oncall: none → slack S0ONCALL",
  ],
  [
    { slack_workspaces: ["T0OTHER"] },
    "Loosens: slack_workspaces: none → T0OTHER",
  ],
  [
    { agents: { bot: { max_open: 900 } } },
    "Loosens: agents.bot.max_open: 200 → 900",
  ],
  [{ keep: "90d" }, "Loosens: keep: for good → 90d"],
  [
    { channels: { default: { slack: "C0ALL" } } },
    "May loosen: channels.default: none → slack C0ALL",
  ],
])("%j reads as %s, and undoing it loosens nothing", (changed, line) => {
  expect(lines({}, changed)).toEqual([line]);
  expect(lines(changed, {})).toEqual([expect.not.stringMatching(/loosen/i)]);
});

test("a shorter keep loosens, and so does another account for the same person", () => {
  expect(lines({ keep: "90d" }, { keep: "7d" })).toEqual([
    "Loosens: keep: 90d → 7d",
  ]);
  expect(lines({}, people({ lead: { slack: "U0OTHER" } }))).toEqual([
    "Loosens: lead's chat ids: slack U0LEAD → slack U0OTHER",
  ]);
});

test("a person's hours and a source's loosen nothing", () => {
  expect(lines({}, { sources: {} })).toEqual([
    "sources.audit.expect_every: 1h → none",
  ]);
  expect(lines({}, people({ cfo: { quiet: "20:00-08:00" } }))).toEqual([
    "cfo's quiet hours: none → 20:00-08:00",
  ]);
});

test("of a webhook's address only the host is kept, and any change of it is seen", () => {
  const before = hook("https://me:hunter@hooks.test/first?key=abc");
  const after = hook("https://me:hunter@hooks.test/second?key=abc");
  expect(JSON.stringify(outlineOf(before))).not.toMatch(/hunter|first|key=abc/);
  expect(lines(before, after)).toEqual([
    expect.stringMatching(
      /^Loosens: agents\.bot\.webhook: https:\/\/hooks\.test\/\[masked:\w+\] signed with HOOK → https:\/\/hooks\.test\/\[masked:\w+\] signed with HOOK$/,
    ),
  ]);
});
