import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PLATFORMS } from "../adapters/chat/platforms.ts";
import { parsePolicy } from "../src/policy/file/load.ts";
import { checkNames } from "../src/policy/file/team-names.ts";
import { lint } from "../src/policy/lint/lint.ts";
import { parseTeam } from "../src/team/team-file.ts";

const exampleIn = (page) =>
  /^```yaml\n(.*?)^```/ms.exec(readFileSync(page, "utf8"))[1];

test.each(["README.md", "docs/policy.md", "docs/effects.md"])(
  "the policy in %s loads beside the manual's team, and passes lint",
  (page) => {
    const policy = parsePolicy(exampleIn(page), page);
    checkNames(
      policy,
      parseTeam(exampleIn("docs/team.md"), "team", PLATFORMS).team,
    );
    expect(lint(policy)).toEqual([]);
  },
);
