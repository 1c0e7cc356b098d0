// The product's chat side in the test's own process: real Redis, real queues, real clients, fake platforms.

import { expect, onTestFinished } from "vitest";
import { openChats, startListening } from "../../cli/service/chat.ts";
import { readSettings } from "../../cli/settings.ts";
import { holds } from "../../src/ledger/views/views.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { startDelivery } from "../../worker/delivery/delivery.ts";
import { Follower } from "../../worker/follower.ts";
import { Queues } from "../../worker/queues.ts";
import { startDiscord, startSlack, startTelegram } from "../fakes/index.mjs";
import { useDesks } from "../support/desk.ts";

export const PLATFORMS = ["slack", "discord", "telegram"];
export const FAKES = {
  slack: startSlack,
  discord: startDiscord,
  telegram: startTelegram,
};

export const POLICY = `
policy: { default_mode: risk }
policies:
  - { match: stripe.refund, action: require_approval, approvers: [finance], quorum: 2, channel: money }
  - { match: db.drop, action: require_approval, severity: P0 }
  - { match: ops.restart, action: require_approval, escalate: { after: 30m, to: [oncall] } }
`;

/** `channel` names the fakes' channel that is the default, or is false for none. */
export function teamFor(fakes, { channel = "approvals", lead = "" } = {}) {
  const ids = (kind, name) =>
    fakes.map((fake) => `${fake.name}: "${fake[kind][name]}"`).join(", ");
  return `
people:
  lead: { ${ids("users", "lead")}, ${lead} }
  cfo: { ${ids("users", "cfo")} }
  oncall: { ${ids("users", "oncall")} }
  dev: { ${ids("users", "dev")} }
managers: [lead]
groups:
  finance: [lead, cfo]
channels:
  money: { ${ids("channels", "finance")} }
  ${channel ? `default: { ${ids("channels", channel)} }` : ""}
`;
}

/** Gives a test file a function that starts the product on one platform or on several. */
export function useRigs() {
  const makeDesk = useDesks();
  return async (names, options = {}) => {
    const fakes = await Promise.all(
      [names].flat().map((name) => FAKES[name](options.fake)),
    );
    const made = await makeDesk({
      team: teamFor(fakes, options),
      policy: POLICY,
    });
    const { desk, address } = made;
    const settings = readSettings(
      Object.assign({}, ...fakes.map(({ env }) => env)),
    );
    const chats = await openChats(desk, settings, true);
    const platforms = chats.map(({ platform }) => platform);
    desk.platforms = platforms.map(({ name }) => name);
    const stopListening = await startListening(desk, chats, new Map());
    const stops = [];
    async function startWorker() {
      const queues = new Queues(address, desk.log);
      const follower = new Follower(desk, queues, [
        await startDelivery(desk, queues, platforms),
      ]);
      stops.push(
        () => follower.close(),
        () => queues.close(),
      );
    }
    onTestFinished(async () => {
      for (const fake of fakes) fake.heal();
      for (const stop of [...stops, stopListening]) await stop();
      await Promise.all(fakes.map((fake) => fake.close()));
      expect(fakes.flatMap(({ violations }) => violations)).toEqual([]);
    });
    if (!options.withoutWorker) await startWorker();
    await Promise.all(fakes.map((fake) => fake.ready()));

    const hold = async (args, tool = "gmail.send", more = {}) => {
      const [connector, action] = tool.split(".");
      await made.ask({ connector, action, args, ...more });
      return (await made.events("hold.opened")).at(-1).hold;
    };
    return {
      ...made,
      chat: fakes[0],
      fakes,
      platforms,
      startWorker,
      stopListening,
      /** Acts as a person, without going through a card. */
      click: (person, ...rest) =>
        made.click(
          { surface: fakes[0].name, chatId: fakes[0].users[person] },
          ...rest,
        ),
      /** Gives the new hold's id. */
      hold,
      /** Holds a call, and gives its card in the channel. */
      card: async (...call) => fakes[0].message(await hold(...call)),
      statusOf: async (id) => (await desk.ledger.get(holds, id)).state.status,
      titles: async (person = "lead") =>
        (await deskOf(desk, person)).items.map(({ title }) => title).join("\n"),
      /** Waits until every event has been followed and no card job waits or runs. */
      settled: () => expect.poll(() => backlog(made.redis, fakes)).toBe(0),
    };
  };
}

async function backlog(redis, fakes) {
  const step = redis.multi().xinfo("GROUPS", "desk:ledger");
  for (const { name } of fakes) {
    const queue = `bull:desk-cards-${name}`;
    step
      .llen(`${queue}:wait`)
      .llen(`${queue}:active`)
      .zcard(`${queue}:prioritized`);
  }
  const [[group], ...counts] = (await step.exec()).map(([, result]) => result);
  const field = (name) => group[group.indexOf(name) + 1];
  return counts.reduce(
    (sum, count) => sum + count,
    field("pending") + field("lag"),
  );
}
