// Input past each stated limit, sent to a service whose heap is capped.
import { match, strictEqual } from "node:assert";
import { figure, inTurn, report, timed } from "./rig/measure.mjs";
import { mailTo, startDesk } from "./rig/service.mjs";

const MIB = 2 ** 20;
const HEAP = 128;
const withArgs = (json) =>
  `{"connector":"gmail","action":"get_thread","args":${json}}`;
const finding = (_, n) => ({ title: `Finding ${n}` });

/** The route, the body, and the words that the refusal must have. */
const PAST = {
  "a call of 64 MiB": ["/v1/calls", mailTo("a".repeat(64 * MIB)), /limit/],
  "500,000 levels of nesting": [
    "/v1/calls",
    withArgs("[".repeat(500_000)),
    /32 levels/,
  ],
  "a duplicate key after 80,000 others": [
    "/v1/calls",
    withArgs(
      `{${Array.from({ length: 80_000 }, (_, n) => `"k${n}":0,`).join("")}"k0":1}`,
    ),
    /duplicate/,
  ],
  "a number of a million digits": [
    "/v1/calls",
    withArgs(`{"n":${"9".repeat(1e6)}}`),
    /rounded/,
  ],
  "a name of a million letters": [
    "/v1/calls",
    JSON.stringify({ connector: "a".repeat(1e6), action: "b" }),
    /limit/,
  ],
  "a run of 500,000 findings": [
    "/v1/sources/audit/findings",
    JSON.stringify({ findings: Array.from({ length: 500_000 }, finding) }),
    /limit/,
  ],
  "a run of 5 million empty findings": [
    "/v1/sources/audit/findings",
    `{"findings":[${"{},".repeat(5e6)}{}]}`,
    /limit/,
  ],
};

export async function run() {
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP}` };
  const desk = await startDesk({ env });
  const api = desk.service.api(desk.agent);
  const largest = withArgs(
    JSON.stringify({ text: "a b ".repeat(MIB / 4 - 50) }),
  );
  const accept = async () =>
    strictEqual((await api.post("/v1/calls", largest)).status, 200);
  console.log(
    `  time to refuse, over accepting a call of 1 MiB, with a heap of ${HEAP} MB:`,
  );
  try {
    for (const [name, [path, body, words]] of Object.entries(PAST)) {
      const send = path === "/v1/calls" ? api.post : api.put;
      const bytes = Buffer.from(body);
      const refuse = async () =>
        match((await send(path, bytes)).body.detail, words);
      const ms = await inTurn({
        accept: () => timed(accept),
        refuse: () => timed(refuse),
      });
      report(name, ms.refuse / ms.accept, { from: `${figure(ms.refuse)} ms` });
    }
  } finally {
    await desk.close();
  }
}
