import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startSlack } from "../../../fakes/index.mjs";
import { startService } from "../../../support/service.mjs";
import { scratch } from "../bin.ts";
import { agentOf } from "../real-desk.ts";
import { connectV1, connectV2, FILESYSTEM, throughProxy } from "./clients.ts";

let slack: Awaited<ReturnType<typeof startSlack>>;
let service: Awaited<ReturnType<typeof startService>>;

beforeAll(async () => {
  slack = await startSlack();
  const team = `
people: { lead: { slack: ${slack.users.lead} } }
managers: [lead]
channels: { default: { slack: ${slack.channels.approvals} } }
`;
  service = await startService({ team, env: slack.env });
  await slack.ready();
});

afterAll(async () => {
  await service?.close();
  await slack.close();
});

test.each([
  ["1", connectV1],
  ["2", connectV2],
])(
  "a write from version %s of the client reaches the disk only on Approve in Slack",
  async (version, connect) => {
    const folder = scratch();
    const { env } = await agentOf(service, `editor-${version}`);
    const { call } = await connect(throughProxy([FILESYSTEM, folder]), env);
    const [wanted, unwanted] = ["yes", "no"].map((name) =>
      join(folder, `${name}.txt`),
    );
    const writes = [wanted, unwanted].map((path) =>
      call("write_file", { path, content: "hello" }),
    );
    const [yes, no] = [
      await slack.message(wanted),
      await slack.message(unwanted),
    ];

    const form = await (
      await slack.click(no, "Deny", slack.users.lead)
    ).opened();
    await form.submit("Not that one");
    expect((await writes[1]).content[0].text).toContain("Not that one");
    expect(existsSync(wanted)).toBe(false);

    await slack.click(yes, "Approve", slack.users.lead);
    expect((await writes[0]).isError).toBeFalsy();
    expect([readFileSync(wanted, "utf8"), existsSync(unwanted)]).toEqual([
      "hello",
      false,
    ]);
    expect(slack.violations).toEqual([]);
  },
);
