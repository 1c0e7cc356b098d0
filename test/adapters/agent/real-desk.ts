// One running service for a test file. Each test takes an agent of its own, and lead decides.
import { afterAll, beforeAll, expect, vi } from "vitest";
import { startService } from "../../support/service.mjs";

const TEAM = "people: { lead: {} }\nmanagers: [lead]\n";

export function until(find) {
  const found = async () => {
    const value = await find();
    expect(value).toBeDefined();
    return value;
  };
  return vi.waitFor(found, { timeout: 60_000, interval: 50 });
}

export async function agentOf(service, name, ...flags) {
  const api = await service.agent(name, ...flags);
  const read = async (id) => (await api.get(`/v1/calls/${id}`)).body;
  const pending = async () => {
    const { calls } = (await api.get("/v1/calls")).body;
    return calls.find(({ status }) => status === "pending_approval")
      ?.execution_id;
  };
  return {
    name,
    url: service.url,
    token: api.token,
    env: { DESK_URL: service.url, DESK_TOKEN: api.token },
    read,
    status: async (id) => (await read(id)).status,
    /** Waits for a pending hold, and gives its id. */
    held: () => until(pending),
  };
}

export function realDesk(policy, start = startService) {
  let agents = 0;
  const desk = {
    agent: (...flags) => agentOf(desk.service, `agent-${++agents}`, ...flags),
    async decide(id, action, reason = undefined) {
      const { status, body } = await desk.lead.post(`/v1/items/${id}/actions`, {
        action,
        reason,
      });
      expect(status, JSON.stringify(body)).toBe(200);
    },
    /** Waits for an item with these words in its title, and gives its id. */
    item: (words) =>
      until(async () => {
        const { items } = (await desk.lead.get("/v1/desk")).body;
        return items.find(({ title }) => title.includes(words))?.id;
      }),
    async restart() {
      await desk.service.stop("SIGKILL");
      await desk.service.start();
    },
  };
  beforeAll(async () => {
    desk.service = await start({ team: TEAM, policy });
    desk.lead = await desk.service.person("lead");
  });
  afterAll(() => desk.service?.close());
  return desk;
}
