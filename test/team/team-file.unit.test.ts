import { expect, it } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { parseTeam } from "../../src/team/team-file.ts";

const withLead = (settings, more = "") =>
  parseTeam(
    `people:\n  lead: { ${settings} }\nmanagers: [Lead]\n${more}`,
    "desk.yaml",
    PLATFORMS,
  ).team;
const lead = (settings) => withLead(settings).people.get("lead");

it("keeps every digit of an unquoted Discord id", () => {
  expect(lead("discord: 1400000000000000001").chatIds.discord).toBe(
    "1400000000000000001",
  );
});

it.each(["9:00", "9am", "'09:00'", "9 AM", "[09:00, 9am]"])(
  "reads the digest time %s as nine in the morning",
  (time) => {
    expect(lead(`digest: ${time}`).digest).toEqual([540]);
  },
);

it("reads quiet hours, and a digest that is off", () => {
  expect(lead("digest: off, quiet: 8pm - 08:00")).toMatchObject({
    digest: [],
    quiet: { from: 1200, to: 480 },
  });
});

it.each([
  ["timezone: Europe/Lisboa", /^desk.yaml:2: timezone is/],
  ["timezone: IST", /^desk.yaml:2: .*full name/],
  ["digest: 9", /^desk.yaml:2: digest is/],
  ["digest: 25:00", /^desk.yaml:2: digest is/],
  ["quiet: 20:00", /^desk.yaml:2: quiet is/],
  ["slack: '@lead'", /^desk.yaml:2: .*member id/],
  ["discord: 1.4e18", /^desk.yaml:2: .*all digits/],
  ["time_zone: UTC", /^desk.yaml:2: .*Did you mean timezone/],
])("refuses %s", (settings, message) => {
  expect(() => lead(settings)).toThrow(message);
});

it.each([
  ["people: { a: {} }\nmanagers: []", /:2: there are no managers/],
  ["people: { lead: {} }\nmanagers: [laed]", /:2: .*Did you mean lead/],
  ["people: { a: { slack: U1 }, b: { slack: U1 } }", /same slack id/],
  ["people: { a: {}, A: {} }", /twice/],
  ["people: { a: {} }\ngroups: { a: [a] }", /another name/],
])("refuses the team %j", (text, message) => {
  expect(() => parseTeam(text, "desk.yaml", PLATFORMS)).toThrow(message);
});

it("does not echo a secret that was put where its name belongs", () => {
  const webhook = "{ url: 'https://example.com', secret_env: whsec_abc }";
  expect(() => withLead("", `agents: { a: { webhook: ${webhook} } }`)).toThrow(
    /^(?!.*whsec_abc).*secret_env/,
  );
});
