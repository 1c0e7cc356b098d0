// Runs the manual's programs, as they are written there, against the built service.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findProgram } from "../../scripts/programs.mjs";
import { BIN, launch, ROOT } from "../adapters/agent/bin.ts";
import { startService } from "../support/service.mjs";
import { examplesIn, PAGES, textOf } from "./manual.ts";

let service;
let owner;
let env;

beforeAll(async () => {
  const policy = readFileSync("policies/support.yaml", "utf8");
  service = await startService({ policy });
  owner = await service.person("owner");
  const { token } = await service.agent("docs");
  env = { HOME: service.dir, DESK_URL: service.url, DESK_TOKEN: token };
});
afterAll(() => service.close());

async function answerNextCall(body) {
  const next = async () => (await owner.get("/v1/desk")).body.items[0];
  await expect.poll(next).toBeDefined();
  await owner.post(`/v1/items/${(await next()).id}/actions`, body);
}

const DENY = { action: "deny", reason: "Wrong customer" };

const runModule = (code) =>
  launch(process.execPath, ["--input-type=module", "--eval", code], {
    cwd: ROOT,
    env,
  }).ended;

test("a team's first call waits for a click, and is then approved", async () => {
  const [steps] = examplesIn("docs/first-hour.md", "sh");
  const script = `desk() { "${process.execPath}" "${BIN}" "$@"; }
    ${steps.replace("http://127.0.0.1:7420", service.url)}`;
  const shell = launch("sh", ["-c", script], {
    cwd: service.dir,
    env: service.env,
  });
  await answerNextCall({ action: "approve" });
  expect(JSON.parse((await shell.ended).stdout).status).toBe("approved");
});

test("the Node program prints the denial", async () => {
  const ended = runModule(examplesIn("docs/agents.md", "js")[0]);
  await answerNextCall(DENY);
  expect((await ended).stdout).toBe("denied Wrong customer\n");
});

test("the Python program prints the denial", async () => {
  const [code] = examplesIn("docs/agents.md", "python");
  const { token } = await service.agent("python");
  const python = launch(findProgram("python"), ["-B", "-c", code], {
    env: {
      ...env,
      DESK_TOKEN: token,
      PYTHONPATH: join(ROOT, "adapters/agent/python"),
    },
  });
  await answerNextCall(DENY);
  expect((await python.ended).stdout).toBe("denied Wrong customer\n");
});

test("the package has what the examples import", async () => {
  const imports = ["docs/agents.md", "docs/api.md"].flatMap((page) =>
    textOf(page).match(/^import .*/gm),
  );
  expect(imports.length).toBeGreaterThan(1);
  for (const line of imports) {
    expect(await runModule(line)).toMatchObject({ code: 0, stderr: "" });
  }
});

test("the API has every route that the manual names", async () => {
  const { paths } = (await owner.get("/openapi.json")).body;
  const served = Object.keys(paths).map(
    (path) => new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}$`),
  );
  const isServed = (path) => served.some((route) => route.test(path));
  const named = PAGES.flatMap(
    (page) => textOf(page).match(/\/v1\/[\w/-]+/g) ?? [],
  );
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((path) => !isServed(path))).toEqual([]);
});
