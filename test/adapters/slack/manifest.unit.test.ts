import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { createAppLink, MANIFEST } from "../../../adapters/slack/manifest.ts";
import { specFile } from "../../fakes/specs.mjs";

const SCHEMAS = specFile("slack-manifest-schema");

test.skipIf(!SCHEMAS).each(["1.0.0", "2.0.0"])(
  "the manifest passes Slack's schema %s (skipped without the file)",
  (version) => {
    const schema = JSON.parse(
      readFileSync(`${SCHEMAS}/manifest.schema.${version}.json`),
    );
    const validate = new Ajv({
      strict: false,
      validateSchema: false,
      validateFormats: false,
    }).compile(schema);
    validate(MANIFEST);
    expect(validate.errors).toBeNull();
    expect(
      validate({ ...MANIFEST, display_information: { name: "x".repeat(36) } }),
    ).toBe(false);
  },
);

test("the link carries the whole manifest", () => {
  const carried = new URL(createAppLink()).searchParams.get("manifest_json");
  expect(JSON.parse(carried)).toEqual(MANIFEST);
});

test("the docs give a reason for every scope", () => {
  const docs = readFileSync("docs/team.md", "utf8");
  for (const scope of MANIFEST.oauth_config.scopes.bot) {
    expect(docs).toContain(`\`${scope}\``);
  }
});
