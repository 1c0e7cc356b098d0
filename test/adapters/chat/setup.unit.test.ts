import { expect, test } from "vitest";
import { platformErrors } from "../../../adapters/chat/errors.ts";
import { checkId } from "../../../adapters/chat/setup.ts";
import { ERRORS } from "../../../adapters/slack/api.ts";

test("the fix for a wrong chat id is a command that names the person", async () => {
  const error = platformErrors(ERRORS).answered("user_not_found");
  const idChecks = { person: () => Promise.reject(error) };
  const setup = { title: "Slack", idChecks };
  const { fix } = await checkId(setup, "person", "ana", "U0ANA");
  expect(fix).toContain("desk init --slack --pair --person ana");
});
