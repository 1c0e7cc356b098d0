// Archiving beside the running service, and the audit as it reads through the archive.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { end } from "../support/redis.mjs";

/** Every other one is killed at some point first, and then run again. */
export async function archive(run, turn, chance) {
  const command = ["ledger", "archive", "--before", new Date().toISOString()];
  if (turn % 2 > 0) {
    const child = run.service.spawn(command);
    await run.sleep(500 + chance.below(2500));
    if ((await end(child, "SIGKILL")) === null) run.count("archivings killed");
  }
  // A long archiving would never end between two cuts, so after one failure they wait for it.
  const spare = () => {
    run.isSparingArchive = true;
  };
  const { events } = JSON.parse(await run.desk([...command, "--json"], spare));
  run.isSparingArchive = false;
  run.count("archived events", events);
  run.count("archivings");
}

/** Gives the events of each call by its id, and the times at which history was declared lost. */
export async function readAudit(run) {
  const child = run.service.spawn(["audit", "--json"]);
  const closed = once(child, "close");
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const audit = { events: new Map(), rewinds: [], violations: [] };
  for await (const line of createInterface(child.stdout)) {
    const { id, event, at } = JSON.parse(line);
    if (event === "history_rewound") audit.rewinds.push(Date.parse(at));
    if (id) audit.events.set(id, [...(audit.events.get(id) ?? []), event]);
  }
  const [code] = await closed;
  if (code !== 0)
    audit.violations.push({ kind: "audit untrue", detail: errors });
  return audit;
}
