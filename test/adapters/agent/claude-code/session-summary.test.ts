import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startService } from "../../../support/service.mjs";
import { launchDesk, scratch } from "../bin.ts";
import { realDesk } from "../real-desk.ts";
import { bash, hook, SESSION_START } from "./events.ts";

const TEAM = "people: { lead: {}, ana: {}, bo: {} }\nmanagers: [lead]\n";
const desk = realDesk("policy: { default_mode: risk }", (files) =>
  startService({ ...files, team: TEAM }),
);

async function envOf(agent, person) {
  const { token } = await desk.service.agent(agent, "--for", person);
  return { DESK_URL: desk.service.url, DESK_TOKEN: token, HOME: scratch() };
}

/** Leaves a held call and an answered question, both with `word` in them. Gives the question's id. */
async function work(env, cwd, word) {
  await hook({ ...bash(`git push ${word}`), cwd }, env, ["--wait", "0"]);
  await launchDesk(["ask", `${word}?`, "--wait", "0"], { env, cwd }).ended;
  const id = await desk.item(`${word}?`);
  await desk.decide(id, "resolve", `Answer to ${word}`);
  return id;
}

async function summaryOf(env, cwd) {
  const { output } = await hook({ ...SESSION_START, cwd }, env);
  return output.additionalContext ?? "";
}

test("a new session's summary has nothing of a colleague's agent of the same name", async () => {
  const [ana, bo] = [await envOf("shared", "ana"), await envOf("shared", "bo")];
  const cwd = scratch();
  await work(ana, cwd, "anas");
  await work(bo, cwd, "bos");
  const text = await summaryOf(bo, cwd);
  expect(text).toMatch(/git push bos.*Answer to bos/s);
  expect(text).not.toContain("anas");
});

test("a new session's summary covers only its project and worktrees, and marks no other answer as read", async () => {
  const env = await envOf("solo", "ana");
  const [shop, worktree, blog] = [scratch(), scratch(), scratch()];
  const gitFolder = join(shop, ".git/worktrees/fix");
  mkdirSync(gitFolder, { recursive: true });
  writeFileSync(join(gitFolder, "commondir"), "../..");
  writeFileSync(join(worktree, ".git"), `gitdir: ${gitFolder}`);
  await work(env, worktree, "shop");
  const elsewhere = await work(env, blog, "blog");

  const text = await summaryOf(env, shop);
  expect(text).toMatch(/git push shop.*Answer to shop/s);
  expect(text).not.toContain("blog");
  const reopened = await desk.lead.post(`/v1/items/${elsewhere}/actions`, {
    action: "reopen",
  });
  expect(reopened.status).toBe(200);
  expect(reopened.body.warning).toBeUndefined();
});
