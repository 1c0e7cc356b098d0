import {
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { readSettings } from "../../cli/settings.ts";
import { loadConfig } from "../../src/config/config.ts";
import { watchConfig } from "../../src/config/watch.ts";

const TEAM = "policy: policy.yaml\nmanagers: [lead]\npeople:\n  lead: {}\n";
const policyFor = (tool, more = "") =>
  `policy: { default_mode: risk }\n# Rules\npolicies:\n  - { match: ${tool}, action: require_approval${more} }\n`;

let dir;
let config;
const at = (name) => join(dir, name);
const write = (name, text) => writeFileSync(at(name), text);
const toolInForce = () => config.policy.rules.all[0].match[0];
const twoSeconds = () => vi.advanceTimersByTimeAsync(2000);

async function watch() {
  const settings = readSettings({ DESK_CONFIG: at("desk.yaml") });
  config = loadConfig(settings);
  watchConfig(
    settings,
    config,
    (next) => {
      config = next;
    },
    console.error,
  );
  await twoSeconds();
}

beforeEach(() => {
  vi.useFakeTimers();
  dir = mkdtempSync(join(tmpdir(), "desk-config-"));
  write("desk.yaml", TEAM);
  write("policy.yaml", policyFor("a.first"));
});

afterEach(() => {
  vi.useRealTimers();
  rmSync(dir, { recursive: true });
});

it("takes a file that an editor renames into place", async () => {
  await watch();
  write("draft", `\ufeff${policyFor("a.second")}`);
  renameSync(at("draft"), at("policy.yaml"));
  await twoSeconds();
  expect(toolInForce()).toBe("a.second");
});

it("refuses a file that is cut short, although it was missing when the watch began", async () => {
  const settings = readSettings({ DESK_CONFIG: at("desk.yaml") });
  config = loadConfig(settings);
  rmSync(at("policy.yaml"));
  const onChange = vi.fn();
  watchConfig(settings, config, onChange, console.error);
  write("policy.yaml", policyFor("a.first"));
  await twoSeconds();
  write("policy.yaml", policyFor("a.first").slice(0, 35));
  await twoSeconds();
  const [{ policy, problems }] = onChange.mock.lastCall;
  expect(policy).toBe(config.policy);
  expect(problems[0].detail).toContain("cut short");
});

it("follows a Kubernetes mount, which swaps a link to a folder", async () => {
  for (const version of ["one", "two"]) {
    mkdirSync(at(version));
    write(`${version}/policy.yaml`, policyFor(`a.${version}`));
    symlinkSync(version, at(`..${version}`));
  }
  renameSync(at("..one"), at("..data"));
  rmSync(at("policy.yaml"));
  symlinkSync("..data/policy.yaml", at("policy.yaml"));
  await watch();
  renameSync(at("..two"), at("..data"));
  await twoSeconds();
  expect(toolInForce()).toBe("a.two");
});

it.each([
  ["broken", () => write("policy.yaml", "policies: [")],
  ["emptied", () => write("policy.yaml", "")],
  ["cut short", () => write("policy.yaml", policyFor("a.first").slice(0, 35))],
  ["removed", () => rmSync(at("policy.yaml"))],
  [
    "naming someone who is not in the team",
    () => write("policy.yaml", policyFor("a.b", ", approvers: [x]")),
  ],
])(
  "keeps the last good policy when the file is %s, until it is corrected",
  async (_, spoil) => {
    await watch();
    spoil();
    await twoSeconds();
    expect(toolInForce()).toBe("a.first");
    expect(config.problems).toMatchObject([
      { key: "policy-file", severity: "P0" },
    ]);

    write("policy.yaml", policyFor("a.second"));
    await twoSeconds();
    expect([toolInForce(), config.problems]).toEqual(["a.second", []]);
  },
);

it("keeps the last good team when its file is broken", async () => {
  await watch();
  write("desk.yaml", "managers: [nobody]\n");
  await twoSeconds();
  expect(config.team.managers).toEqual(["lead"]);
  expect(config.problems).toMatchObject([{ key: "team-file", severity: "P0" }]);
});

it("removes a person whom the policy still names, and says so", async () => {
  write("desk.yaml", `${TEAM}  cfo: {}\n`);
  write("policy.yaml", policyFor("a.first", ", approvers: [cfo, lead]"));
  await watch();
  write("desk.yaml", TEAM);
  await twoSeconds();
  expect(config.team.people.has("cfo")).toBe(false);
  expect(config.problems).toMatchObject([
    { title: expect.stringContaining("cfo") },
  ]);
});
