// Every kind of caller against every route and button. Each row lists who gets through.
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { startDiscord, startSlack } from "../fakes/index.mjs";
import { startService } from "../support/service.mjs";
import { webSession } from "../support/web-session.ts";

const PEOPLE = ["manager", "approver", "requester", "other"];
const CALLERS = [...PEOPLE, "removed", "agent", "otherAgent", "nobody"];
const AGENTS = ["agent", "otherAgent"];
const FINDING_ACTIONS = {
  resolve: "Resolve",
  drop: "Drop",
  defer: "Defer",
  ack: "Acknowledge",
};

const policy = `
policy: { default_mode: risk }
policies:
  - { match: bank.*, action: require_approval, approvers: [approver] }
  - { match: wiki.*, action: require_approval, approvers: [approver], grant: { up_to: 1h } }`;

let chats: Record<string, Awaited<ReturnType<typeof startSlack>>>;
let service: Awaited<ReturnType<typeof startService>>;
const api = {};
const web = {};

const ACCOUNTS = {
  manager: "lead",
  approver: "cfo",
  requester: "dev",
  other: "oncall",
  removed: "stranger",
};
const chatId = (chat, who) => chat.users[ACCOUNTS[who]];

function teamOf(names) {
  const { slack, discord } = chats;
  const person = (name) =>
    `  ${name}: { slack: ${chatId(slack, name)}, discord: ${chatId(discord, name)}, digest: off }`;
  return `people:
${names.map(person).join("\n")}
managers: [${names.filter((name) => name === "manager" || name === "removed")}]
channels: { default: { slack: ${slack.channels.approvals}, discord: ${discord.channels.approvals} } }`;
}

beforeAll(async () => {
  chats = { slack: await startSlack(), discord: await startDiscord() };
  const env = { ...chats.slack.env, ...chats.discord.env };
  service = await startService({
    team: teamOf([...PEOPLE, "removed"]),
    policy,
    env,
  });
  api.agent = await service.agent("support", "--for", "requester");
  api.otherAgent = await service.agent("sales");
  api.nobody = service.api();
  web.nobody = await webSession(service.url);
  for (const name of [...PEOPLE, "removed"]) {
    api[name] = await service.person(name);
    web[name] = await webSession(
      service.url,
      (await api[name].post("/v1/sign-in-links")).body.url,
    );
  }
  service.writeTeam(teamOf(PEOPLE));
  await vi.waitUntil(
    async () => (await api.removed.get("/v1/desk")).status === 403,
    30_000,
  );
  await Promise.all(Object.values(chats).map((chat) => chat.ready()));
});
afterAll(async () => {
  await service.close();
  await Promise.all(Object.values(chats).map((chat) => chat.close()));
});

let made = 0;
/** Each is for a tool of its own, since like calls would share a card. */
const call = (connector = "mail") => ({
  connector,
  action: `send${++made}`,
  args: { n: made },
});
const act = (as, id, action) => as.post(`/v1/items/${id}/actions`, { action });
const idOf = async (body) =>
  (await api.agent.post("/v1/calls", body)).body.execution_id;

/** Each makes a fresh thing to act on, and gives its id. */
const GIVEN = {
  nothing: async () => "",
  "a hold": () => idOf(call()),
  "a hold with approvers": () => idOf(call("bank")),
  async "a denial by the approver"() {
    const id = await idOf(call("bank"));
    await act(api.approver, id, "deny");
    return id;
  },
  async "a used approval"() {
    const body = call();
    await act(api.manager, await idOf(body), "approve");
    return idOf(body);
  },
  async "a finding"() {
    const findings = [
      {
        title: `Question ${++made}.`,
        // It must be on the first page, above the calls that earlier tests left waiting.
        severity: "P0",
      },
    ];
    await api.agent.put("/v1/sources/audit/findings", { findings });
    return (await api.agent.get("/v1/sources/audit/findings")).body.findings[0]
      .id;
  },
  async "a question at a terminal"() {
    const question = { title: `Question ${++made}.`, at_terminal: true };
    return (await api.agent.post("/v1/sources/audit/findings", question)).body
      .id;
  },
  async "a grant by the approver"() {
    const path = `/v1/items/${await idOf(call("wiki"))}/actions`;
    await api.approver.post(path, { action: "approve", grant: "1h" });
    return (await api.approver.get("/v1/grants")).body.grants[0].id;
  },
  "a pause": async () =>
    (await api.manager.post("/v1/pause", { agent: "idle" })).body.id,
};

const DECISIONS = [
  ...["approve", "deny"].flatMap((action) => [
    [action, "a hold", ["manager", "requester"]],
    [action, "a hold with approvers", ["approver"]],
  ]),
  ["undo", "a denial by the approver", ["manager", "approver"]],
  ...Object.keys(FINDING_ACTIONS).map((action) => [
    action,
    "a finding",
    ["manager", "requester"],
  ]),
];
const READERS = ["manager", "approver", "requester"];

async function whoSucceeds(callers, given, attempt) {
  const succeeded = [];
  for (const who of callers) {
    if (await attempt(who, await GIVEN[given]())) succeeded.push(who);
  }
  await api.manager.post("/v1/resume");
  return succeeded;
}

const ROUTES = [
  ["POST /v1/calls", "nothing", AGENTS, call()],
  [
    "POST /v1/hooks/{host}",
    "nothing",
    AGENTS,
    { hook_event_name: "SessionStart" },
  ],
  ["GET /v1/calls", "nothing", AGENTS],
  ["GET /v1/access", "nothing", AGENTS],
  [
    "POST /v1/plans",
    "nothing",
    AGENTS,
    { command: "ls", cwd: "/shop", workspace: { root: "/shop" } },
  ],
  ["GET /v1/calls/{id}", "a hold with approvers", [...READERS, "agent"]],
  ["POST /v1/calls/{id}/cancel", "a hold", ["agent"]],
  ["POST /v1/calls/{id}/outcome", "a used approval", ["agent"], { ok: true }],
  ["POST /v1/calls/{id}/dialog", "a hold", ["agent"], { step: "open" }],
  [
    "POST /v1/sessions",
    "nothing",
    AGENTS,
    { id: "s", state: "working", at: 1 },
  ],
  ["POST /v1/sessions/pass", "nothing", AGENTS, { id: "s" }],
  ["GET /v1/sessions/presence", "nothing", AGENTS],
  [
    "POST /v1/sources/{source}/findings/{id}/dialog",
    "a question at a terminal",
    ["agent"],
    { answer: "Yes" },
  ],
  ["GET /v1/desk", "nothing", PEOPLE],
  ["GET /v1/items/{id}", "a hold with approvers", [...READERS, "agent"]],
  ["GET /v1/items/{id}", "a finding", ["manager", "requester"]],
  ...DECISIONS.map(([action, given, who]) => [
    "POST /v1/items/{id}/actions",
    given,
    who,
    { action },
  ]),
  [
    "PUT /v1/sources/{source}/findings",
    "a finding",
    ["agent"],
    { findings: [] },
  ],
  [
    "POST /v1/sources/{source}/findings",
    "a finding",
    ["agent"],
    { title: "More" },
  ],
  ["GET /v1/sources/{source}/findings", "a finding", ["manager", "agent"]],
  ["GET /v1/sources/{source}/findings/{id}", "a finding", ["manager", "agent"]],
  ["POST /v1/sources/{source}/findings/{id}/withdraw", "a finding", ["agent"]],
  [
    "POST /v1/items/actions",
    "a hold with approvers",
    ["approver"],
    (id) => ({ ids: [id], action: "approve" }),
  ],
  ["GET /v1/grants", "nothing", PEOPLE],
  ["DELETE /v1/grants/{id}", "a grant by the approver", READERS],
  ["GET /v1/limits", "nothing", ["manager"]],
  ["GET /v1/sources", "nothing", [...PEOPLE, ...AGENTS]],
  ["POST /v1/pause", "nothing", ["manager"], { agent: "idle" }],
  ["POST /v1/resume", "a pause", ["manager"]],
  ["POST /v1/away", "nothing", PEOPLE],
  ["POST /v1/back", "nothing", PEOPLE],
  ["POST /v1/digests", "nothing", PEOPLE],
  ["POST /v1/sign-in-links", "nothing", PEOPLE],
  ["GET /v1/log", "nothing", ["manager"]],
  ["GET /v1/audit", "nothing", ["manager"]],
];

test("the table has every route of the API", async () => {
  const { paths } = (await api.nobody.get("/openapi.json")).body;
  const routes = Object.entries(paths)
    .filter(([path]) => path.startsWith("/v1/"))
    .flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
  const tested = [...ROUTES.map(([route]) => route), "POST /v1/token/revoke"];
  expect(new Set(tested)).toEqual(new Set(routes));
});

test("only an agent can revoke its token over HTTP, and that ends no other", async () => {
  const callers = { ...api, agent: await service.agent("sales") };
  const revokes = async (who) =>
    (await callers[who].post("/v1/token/revoke")).status === 200;
  const tried = CALLERS.filter((who) => who !== "otherAgent");
  expect(await whoSucceeds(tried, "nothing", revokes)).toEqual(["agent"]);
  expect((await callers.agent.get("/v1/calls")).status).toBe(401);
  expect((await api.otherAgent.get("/v1/calls")).status).toBe(200);
});

test.for(ROUTES)(
  "%s, given %s, is for %j",
  async ([route, given, entitled, body]) => {
    const [method, path] = route.toLowerCase().split(" ");
    const attempt = async (who, id) => {
      const reply = await api[who][method](
        path
          .replace("{id}", id)
          .replace("/access", "/access?connector=mail")
          .replace("{source}", "audit")
          .replace("{host}", "claude-code?root=/app"),
        typeof body === "function" ? body(id) : body,
      );
      const status = reply.body?.results?.[0].code ?? reply.status;
      if (status >= 300)
        expect(who === "nobody" ? [401] : [403, 404]).toContain(status);
      return status < 300;
    };
    expect(await whoSucceeds(CALLERS, given, attempt)).toEqual(entitled);
  },
);

/** Whether the deed changes how the item stands. */
async function changes(id, deed) {
  const standing = async () =>
    (await api.manager.get(`/v1/items/${id}`)).body.status;
  const before = await standing();
  await deed(async () => (await standing()) !== before);
  return (await standing()) !== before;
}

describe("on the web", () => {
  const visitors = [...PEOPLE, "removed", "nobody"];

  test.for(DECISIONS)(
    "%s, given %s, is for %j",
    async ([action, given, entitled]) => {
      const attempt = (who, id) =>
        changes(id, () =>
          web[who](`/${id.startsWith("c_") ? "calls" : "findings"}/${id}`, {
            action,
            round: 1,
          }),
        );
      expect(await whoSucceeds(visitors, given, attempt)).toEqual(entitled);
    },
  );

  test.for([
    ["/", "nothing", PEOPLE],
    ["/calls/{id}", "a hold with approvers", READERS],
    ["/pause", "nothing", ["manager"], () => ({ agent: "sales" })],
    ["/resume", "a pause", ["manager"], (pause) => ({ pause })],
  ])("%s, given %s, is for %j", async ([path, given, entitled, form]) => {
    const attempt = async (who, id) =>
      (await web[who](path.replace("{id}", id), form?.(id))).status < 400;
    expect(await whoSucceeds(visitors, given, attempt)).toEqual(entitled);
  });
});

describe.for(["slack", "discord"])("in %s", (platform) => {
  // Only Slack has other workspaces. This stranger even has the manager's id.
  const members = [
    ...PEOPLE,
    "removed",
    ...(platform === "slack" ? ["stranger"] : []),
  ];
  const REFUSED = /may not|not for you|Only |another workspace/;
  const LABELS = {
    approve: "Approve",
    deny: "Deny",
    undo: "Undo",
    ...FINDING_ACTIONS,
  };

  /** Where the button is: the card, or the manager's own list. */
  async function placeOf(id, label) {
    const chat = chats[platform];
    if (id.startsWith("c_")) {
      const state = label === "Undo" ? "Denied" : "Approval needed";
      return [
        await chat.message(new RegExp(`(?=.*${id})(?=.*${state})`, "s")),
        {},
      ];
    }
    const near = label === "Resume" ? "Paused" : `Question ${made}.`;
    const seen = await chat.command(chatId(chat, "manager"), "");
    await seen.shown(near);
    return [seen.page, { near }];
  }

  async function press(who, id, label) {
    const chat = chats[platform];
    const [place, options] = await placeOf(id, label);
    const otherWorkspace = who === "stranger";
    const user = chatId(chat, otherWorkspace ? "manager" : who);
    const seen = await chat.click(place, label, user, {
      ...options,
      otherWorkspace,
    });
    const hasForm = ["Deny", "Resolve", "Defer"].includes(label);
    return hasForm
      ? (await seen.opened()).submit("", { otherWorkspace })
      : seen;
  }

  test.for(DECISIONS)(
    "%s, given %s, is for %j",
    async ([action, given, entitled]) => {
      const attempt = (who, id) =>
        changes(id, async (hasChanged) => {
          const seen = await press(who, id, LABELS[action]);
          await expect
            .poll(async () => REFUSED.test(seen.text) || (await hasChanged()))
            .toBe(true);
        });
      expect(await whoSucceeds(members, given, attempt)).toEqual(entitled);
    },
  );

  async function answers(seen, success) {
    await expect
      .poll(() => REFUSED.test(seen.text) || success.test(seen.text))
      .toBe(true);
    return !REFUSED.test(seen.text);
  }

  test.for([
    ["Details", "a hold with approvers", READERS, /bank\.send/],
    ["Resume", "a pause", ["manager"], /Resumed/],
  ])("%s, given %s, is for %j", async ([label, given, entitled, success]) => {
    const attempt = async (who, id) =>
      answers(await press(who, id, label), success);
    expect(await whoSucceeds(members, given, attempt)).toEqual(entitled);
  });

  test.for([
    ["", PEOPLE, /Your desk|Nothing needs you/],
    ["login", PEOPLE, /Sign in/],
    ["pause --agent idle", ["manager"], /Paused/],
    ["resume", ["manager"], /Resumed|Nothing is paused/],
  ])("/desk %s is for %j", async ([text, entitled, success]) => {
    const chat = chats[platform];
    const attempt = async (who) =>
      answers(await chat.command(chatId(chat, who), text), success);
    expect(
      await whoSucceeds([...PEOPLE, "removed"], "nothing", attempt),
    ).toEqual(entitled);
  });
});
