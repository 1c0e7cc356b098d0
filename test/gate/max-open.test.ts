// What still works while Redis is at its maxmemory.
import { expect, onTestFinished, test } from "vitest";
import { additionInput } from "../../src/findings/report.ts";
import { takeAnswers } from "../../src/operations/findings/collect.ts";
import { addFinding } from "../../src/operations/findings/report.ts";
import { readReported } from "../../src/operations/findings/sources.ts";
import { MAIL } from "../support/desk.ts";
import { useGates } from "./rig.ts";

const start = useGates();

async function fill({ redis }) {
  await redis.config("SET", "maxmemory", 1);
  onTestFinished(async () => {
    await redis.config("SET", "maxmemory", 0);
  });
}

test("a lost yes is repeated, and a call that a pause held is let go", async () => {
  const gate = await start();
  const { hold, click, status, pause, resume } = gate;
  const read = { connector: "crm", action: "export", risk: "read" };
  await pause();
  await hold(read);
  await resume();
  await click("lead", await hold(MAIL));
  expect(await status(MAIL, { key: "k" })).toBe("approved");
  await fill(gate);
  expect(await status(MAIL, { key: "k" })).toBe("approved");
  expect(await status(read)).toBe("allowed");
  await expect(hold({ ...MAIL, args: {} })).rejects.toThrow("full");
});

test("an agent can take the answer to its question", async () => {
  const gate = await start();
  const { desk, agent, click } = gate;
  const question = additionInput.parse({ title: "Ship?", options: ["y", "n"] });
  const { id } = await addFinding(desk, agent, "asks", question);
  await click("lead", id, "resolve", { choice: "y" });
  await fill(gate);
  const answered = await readReported(desk, agent, "asks", id);
  const [taken] = await takeAnswers(desk, agent, "asks", [answered]);
  expect(taken.answer.choice).toBe("y");
});
