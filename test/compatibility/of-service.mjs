// What a build offers once it runs: routes and their fields, decision jobs and webhooks.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { until } from "../fakes/until.mjs";
import { makeService } from "../support/service.mjs";
import { requestLines, sampleLines, schemaLines, under } from "./shapes.mjs";

const schemaIn = (part) => part?.content?.["application/json"]?.schema ?? {};

function operationLines({ parameters = [], requestBody, responses }) {
  const query = parameters.filter((one) => one.in === "query");
  const querySchema = {
    properties: Object.fromEntries(query.map((q) => [q.name, q.schema])),
    required: query.filter((q) => q.required).map((q) => q.name),
  };
  const fields = Object.entries(responses).flatMap(([code, response]) =>
    under(
      code === "default" ? "fails with" : "answers",
      schemaLines(schemaIn(response)),
    ),
  );
  return [
    ...under("query", requestLines(querySchema)).filter(
      (line) => !line.endsWith(": null"),
    ),
    ...requestLines(schemaIn(requestBody)),
    ...under("code", Object.keys(responses)),
    ...fields,
  ];
}

async function routes(service) {
  const { paths } = (await service.api().get("/openapi.json")).body;
  const fields = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, operation]) =>
      under(`${method.toUpperCase()} ${path}`, operationLines(operation)),
    ),
  );
  return [...service.output.match(/^route .*/gm), ...fields];
}

/** Queues two jobs, approves one and denies the other. */
async function decisions(service, connection, webhooks) {
  const owner = await service.person("owner");
  const intake = new Queue("desk-intake", { connection });
  const replies = new Queue("desk-decisions-runtime", { connection });
  const waiting = async () =>
    (await owner.get("/v1/desk")).body.items.find(
      ({ type }) => type === "call",
    );
  for (const answer of [
    { action: "approve" },
    { action: "deny", reason: "No" },
  ]) {
    await intake.add("pending_approval", {
      agent: "runtime",
      execution_id: answer.action,
      connector: "gmail",
      action: "send",
      args: { to: answer.action },
    });
    await owner.post(`/v1/items/${(await until(waiting)).id}/actions`, answer);
  }
  await until(
    async () => (await replies.count()) === 2 && webhooks.length === 2,
  );
  return [
    ...(await replies.getWaiting()).flatMap(({ name, data }) =>
      under(`job ${name} gives`, sampleLines(data)),
    ),
    ...webhooks.flatMap((body) =>
      under(`webhook ${body.type} gives`, sampleLines(body)),
    ),
  ];
}

export async function surfaceOfService(root) {
  const webhooks = [];
  const receiver = createServer(async (request, response) => {
    webhooks.push(await json(request));
    response.end();
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const service = await makeService({
    team: `
people: { owner: {} }
managers: [owner]
agents:
  runtime:
    webhook: { url: "http://127.0.0.1:${receiver.address().port}", secret_env: SECRET }
`,
    env: { SECRET: `whsec_${btoa("a made-up secret for a test")}` },
  });
  service.program = join(root, "dist/cli/main.js");
  const connection = new Redis(service.redis, { lazyConnect: true });
  try {
    const preload = import.meta.resolve("./print-routes.mjs");
    await service.start([], { NODE_OPTIONS: `--import=${preload}` });
    return [
      ...(await routes(service)),
      ...(await decisions(service, connection, webhooks)),
    ];
  } finally {
    connection.disconnect();
    await service.close();
    receiver.close();
  }
}
