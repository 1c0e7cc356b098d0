// Runs the commands of docs/durability.md as they are written there.
import { execFile } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../scripts/programs.mjs";
import { DESK, makeService } from "../support/service.mjs";

const MANUAL = readFileSync(
  new URL("../../docs/durability.md", import.meta.url),
  "utf8",
);
const commandsUnder = (heading) =>
  /```sh\n(.*?)```/s.exec(MANUAL.split(`\n## ${heading}\n`)[1])[1];
const mail = (to) => ({ connector: "gmail", action: "send", args: { to } });

async function shell({ dir, env }, commands) {
  const programs = {
    NODE: process.execPath,
    DESK,
    CLI: findProgram("redis").replace(/server$/, "cli"),
  };
  const script = `desk() { "$NODE" "$DESK" "$@"; }; redis-cli() { "$CLI" "$@"; }\n${commands}`;
  const options = { cwd: dir, env: { ...env, ...programs } };
  return (await promisify(execFile)("bash", ["-ec", script], options)).stdout;
}

async function prepare() {
  const service = await makeService();
  onTestFinished(() => service.close());
  return service;
}

/** A stopped desk, with a backup from before one approval was used and one more call was held. */
async function afterBackup(signal = "SIGTERM") {
  const service = await prepare();
  await service.start();
  const agent = await service.agent();
  const ask = async (to) => (await agent.post("/v1/calls", mail(to))).body;
  const ids = {};
  for (const to of ["used since", "denied", "pending"])
    ids[to] = (await ask(to)).execution_id;
  await service.desk(["approve", ids["used since"]]);
  await service.desk(["deny", ids.denied]);
  await service.desk(["add", "Renew the certificate"]);
  await shell(service, commandsUnder("Backup"));

  expect((await ask("used since")).status).toBe("approved");
  ids.later = (await ask("later")).execution_id;
  await service.stop(signal);
  return { service, token: agent.token, ids };
}

test.each([
  ["the same machine, whose Redis outlived a kill -9", "SIGKILL"],
  ["a new machine", "SIGTERM"],
])(
  "a backup restored on %s has what was stored, and releases no approval twice",
  async (where, signal) => {
    const { service: old, token, ids } = await afterBackup(signal);
    let service = old;
    if (where === "a new machine") {
      service = await prepare();
      await service.start();
      await service.stop();
      for (const file of ["backup.rdb", ".desk/seal.key"])
        copyFileSync(join(old.dir, file), join(service.dir, file));
    }
    expect(await shell(service, commandsUnder("Restore"))).toContain(
      "The views match",
    );
    await service.start();
    const agent = service.api(token);
    const ask = async (to) => (await agent.post("/v1/calls", mail(to))).body;
    expect((await ask("used since")).status).toBe("pending_approval");

    expect((await service.desk(["resume"])).code).toBe(0);
    for (const to of ["used since", "pending"]) {
      expect(await ask(to)).toMatchObject({
        status: "pending_approval",
        execution_id: ids[to],
      });
    }
    expect((await ask("denied")).status).toBe("denied");
    expect((await agent.get(`/v1/calls/${ids.later}`)).status).toBe(404);
    expect((await service.desk([])).stdout).toContain("Renew the certificate");
    await service.desk(["approve", ids.pending]);
    expect((await ask("pending")).status).toBe("approved");
  },
);

test("a restore without the pause releases no used approval either", async () => {
  const { service, token } = await afterBackup();
  await shell(service, commandsUnder("Restore").replace(/^desk pause.*$/m, ""));
  await service.start();
  const { body } = await service
    .api(token)
    .post("/v1/calls", mail("used since"));
  expect(body.status).toBe("pending_approval");
  expect((await service.desk([])).stdout).toContain("gone back");
});

test("an offline pause needs a manager, like any other", async () => {
  const service = await prepare();
  const env = { DESK_TOKEN: await service.token("--agent", "support") };
  expect(await service.desk(["pause", "--offline"], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("needs a person's"),
  });
});
