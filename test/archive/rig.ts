import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { callJob } from "../../src/calls/request.ts";
import { archiveBefore } from "../../src/operations/archive/archive.ts";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import { readLog } from "../../src/operations/oversight/log.ts";
import { connectDesk, useDesks } from "../support/desk.ts";

export const POLICY = `
policy: { default_mode: risk }
policies:
  - match: gmail.send
    action: require_approval
    grant: { up_to: 8h, same: [to], calls: 100 }
  - { match: stripe.refund, action: always_run, limit: { calls: 2, per: 30d } }
`;

export const mail = (text, to = "a@example.com") => ({
  connector: "gmail",
  action: "send",
  args: { to, text },
});

export const refund = (charge) => ({
  connector: "stripe",
  action: "refund",
  args: { charge },
});

export async function all(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

function withArchive(made, folder) {
  const { desk, agent, ask, click, redis } = made;
  const hold = async (body) => (await ask(body)).execution_id;
  return {
    ...made,
    folder,
    hold,
    files: () => readdirSync(folder).sort(),
    status: async (body, how?) => (await ask(body, how)).status,
    /** A call that is approved, used and reported on. */
    async finish(body) {
      const id = await hold(body);
      await click("lead", id);
      await ask(body);
      await reportOutcome(desk, agent, id, { ok: true });
      return id;
    },
    job: (execution_id, body = mail("queued")) =>
      takeJob(desk, callJob.parse({ ...body, agent: "runtime", execution_id })),
    /** By default, all that there is. */
    archive: (before = desk.now() + 1) => archiveBefore(desk, before),
    record: async () =>
      JSON.stringify([
        await all(readAudit(desk, {})),
        await all(readLog(desk, {})),
      ]),
    isInRedis: async (view, id) =>
      (await redis.hexists(`desk:view:${view}`, id)) === 1,
    /** A second process, which has read nothing yet. */
    async another(archiveDir = folder) {
      const options = { policy: POLICY, clock: made.clock, archiveDir };
      const other = await connectDesk(made.address, options);
      onTestFinished(() => other.redis.disconnect());
      return withArchive(other, archiveDir);
    },
  };
}

export function useArchives() {
  const makeDesk = useDesks();
  return async (options = {}) => {
    const data = mkdtempSync(join(tmpdir(), "desk-archive-"));
    onTestFinished(() => rmSync(data, { recursive: true, force: true }));
    const archiveDir = join(data, "archive");
    const made = await makeDesk({ policy: POLICY, archiveDir, ...options });
    return withArchive(made, archiveDir);
  };
}
