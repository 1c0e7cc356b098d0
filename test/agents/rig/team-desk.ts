// A desk with Slack, whose agents work for dev. Touching `both-*` needs two approvals.
import { afterAll, afterEach } from "vitest";
import { realDesk, until } from "../../adapters/agent/real-desk.ts";
import { startSlack } from "../../fakes/index.mjs";
import { startService } from "../../support/service.mjs";
import { POLICY } from "./policy.ts";

const policy = POLICY.replace(
  /^policies:\n/m,
  `$&  - match: "*"
    action: require_approval
    conditions: [{ arg: command, match: "touch both-*", as: text }]
    approvers: [lead, cfo]
    quorum: 2
`,
);

export function teamDesk() {
  const desk = realDesk(policy, async (files) => {
    const chat = await startSlack();
    const people = ["lead", "cfo", "dev"].map(
      (name) => `  ${name}: { slack: ${chat.users[name]}, digest: off }`,
    );
    const team = `people:\n${people.join("\n")}\nmanagers: [lead]
channels: { default: { slack: ${chat.channels.approvals} } }`;
    const service = await startService({ ...files, team, env: chat.env });
    await chat.ready();
    const dev = await service.person("dev");
    Object.assign(desk, { chat, dev, cfo: await service.person("cfo") });
    return service;
  });
  const { agent } = desk;
  afterEach(() => desk.dev.post("/v1/back"));
  afterAll(() => desk.chat?.close());
  return Object.assign(desk, {
    agent: () => agent("--for", "dev"),
    leave: () => desk.dev.post("/v1/away", {}),
    answer: (id, fields) =>
      desk.dev.post(`/v1/items/${id}/actions`, {
        action: "resolve",
        ...fields,
      }),
    items: async (words) =>
      (await desk.dev.get("/v1/desk")).body.items.filter(({ title }) =>
        title.includes(words),
      ),
    /** Waits for an item on dev's desk with these words in its title. */
    async item(words) {
      return until(async () => (await desk.items(words))[0]);
    },
    cardsOf: (id) =>
      desk.chat.messages().filter(({ text }) => text.includes(id)),
    async audit(id) {
      const { stdout } = await desk.service.desk(["audit", "--json"]);
      return stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
        .filter((row) => row.id === id);
    },
  });
}
