import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

/** Each may import from itself and from those before it. Folders in one list know nothing of each other. */
const LAYERS = [
  "src/refusal.ts",
  "src/time/",
  "src/text/",
  "src/input/",
  "src/shell/",
  "src/secrets/",
  "src/calls/",
  "src/team/",
  "src/effects/",
  "src/policy/",
  "src/config/",
  "src/changes/",
  "src/holds/",
  "src/grants/",
  "src/gate/",
  "src/findings/",
  "src/sessions/",
  "src/desk/",
  "src/cards/",
  "src/ledger/",
  "src/reports/",
  "src/operations/context.ts",
  "src/operations/for-each-settled.ts",
  "src/operations/notices.ts",
  "src/operations/access/",
  "src/operations/findings/",
  "src/operations/holds/",
  "src/operations/sessions/",
  "src/operations/desk/",
  "src/operations/oversight/",
  "src/operations/archive/",
  "src/operations/schedule/",
  ["adapters/", "worker/"],
  "cli/",
].map((layer) => [layer].flat());

const SOURCES = ["src", "adapters", "worker", "cli"].flatMap((top) =>
  readdirSync(top, { recursive: true })
    .map((name) => join(top, String(name)))
    .filter((file) => file.endsWith(".ts")),
);

const folderOf = (file) =>
  LAYERS.flat().find((folder) => file.startsWith(folder));
const depthOf = (file) =>
  LAYERS.findIndex((layer) => layer.includes(folderOf(file)));

/** Type imports, re-exports and `import()` too. */
function importsOf(file) {
  const found = readFileSync(file, "utf8").matchAll(
    /(?:from|import)[\s(]*"([^"]+)"/g,
  );
  return [...found].map(([, name]) =>
    name.startsWith(".") ? join(dirname(file), name) : name,
  );
}

test("every source file is in a layer", () => {
  expect(SOURCES.filter((file) => !folderOf(file))).toEqual([]);
});

test("a folder imports only from those above it", () => {
  const upward = SOURCES.flatMap((file) =>
    importsOf(file)
      .filter((target) => folderOf(target) !== folderOf(file))
      .filter((target) => depthOf(target) >= depthOf(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(upward).toEqual([]);
});

test("src knows no outside protocol", () => {
  const outside = SOURCES.filter((file) => file.startsWith("src/"))
    .flatMap(importsOf)
    .filter((name) => /^(@slack\/|discord|grammy|fastify|bullmq)/.test(name));
  expect(outside).toEqual([]);
});

test("outside the policy, only the gate evaluates it", () => {
  const callers = SOURCES.filter((file) =>
    importsOf(file).includes("src/policy/evaluate.ts"),
  );
  expect(new Set(callers.map(folderOf))).toEqual(new Set(["src/gate/"]));
});

test("only the ledger deals with durability levels, replicas and failovers", () => {
  const own =
    /\.(durability|evenIfFull)\b|\/(levels|commit|unconfirmed|heartbeats|quorum)\.ts"/;
  const meddling = SOURCES.filter(
    (file) =>
      !file.startsWith("src/ledger/") &&
      file !== "cli/service/protect.ts" &&
      own.test(readFileSync(file, "utf8")),
  );
  expect(meddling).toEqual([]);
});
