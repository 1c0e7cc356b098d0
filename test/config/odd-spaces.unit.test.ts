import { expect, test } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { lint } from "../../src/policy/lint/lint.ts";
import { parseTeam } from "../../src/team/team-file.ts";

const POLICY = `policy:
  default_mode: risk # or allow_all
approvals: { ttl: 4h, collect_within: 5m }
policies:
  - match: [a.b, "a.c"]
    action: require_approval
    conditions:
      - arg: command
        match: git push*
connectors:
  - slug: a
    sensitive: true
    policies:
      - match: wipe
        action: block
`;
const TEAM = `people:
  lead: {}
  cfo:
    timezone: Europe/Paris
managers: [lead, cfo]
groups:
  finance:
    - cfo
`;

function readPolicy(text) {
  const policy = parsePolicy(text, "f");
  const [warning] = lint(policy);
  if (warning) throw new Error(`f:${warning.line}: ${warning.message}`);
  const { defaultMode, terms, rules, connectors } = policy;
  const own = connectors.get("a");
  const reasons = [...rules.all, ...own.rules.all].map(({ reason }) => reason);
  return { defaultMode, terms, reasons, sensitive: own.sensitive };
}

function readTeam(text) {
  const { people, managers, groups } = parseTeam(text, "f", PLATFORMS).team;
  return { people, managers, groups };
}

test.each([
  ["policy", POLICY, readPolicy],
  ["team file", TEAM, readTeam],
])(
  "an odd space for any space of a %s changes nothing, or is named",
  (_, text, read) => {
    const clean = read(text);
    for (const { index } of text.matchAll(/ /g)) {
      for (const space of ["\u00a0", "\u202f"]) {
        const before = text.slice(0, index);
        const odd = before + space + text.slice(index + 1);
        const line = before.split("\n").length;
        let result;
        try {
          result = read(odd);
        } catch (error) {
          expect(error.message, odd).toMatch(/no-break space/);
          // A warning has the line on which its condition starts.
          if (!error.message.includes("will not fit")) {
            expect(error.message, odd).toContain(`f:${line}:`);
          }
          continue;
        }
        expect(result, odd).toEqual(clean);
      }
    }
  },
);

test("one in a comment or a description is not blamed for another fault", () => {
  const text =
    "# a\u00a0b\npolicies:\n  - match: a.b\n    description: a\u00a0b\n";
  expect(() => parsePolicy(text, "f")).toThrow(
    /^f:3: the rule has no action.*block\.$/,
  );
  expect(parsePolicy(`${text}    action: block`, "f").rules.all).toHaveLength(
    1,
  );
});
