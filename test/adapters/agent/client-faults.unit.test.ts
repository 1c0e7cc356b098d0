import { expect, test, vi } from "vitest";
import {
  CallRefused,
  DeskClient,
  DeskError,
} from "../../../adapters/agent/index.ts";
import { ALLOWED, APPROVED, PENDING, stubDesk } from "./stub-desk.ts";

const REFUND = { connector: "stripe", action: "create_refund" };

async function guarded(script, tool = vi.fn(), options = {}) {
  const desk = await stubDesk(script);
  const client = new DeskClient({ url: `${desk.url}/`, token: "test-token" });
  return { desk, tool, run: client.guard({ ...REFUND, ...options }, tool) };
}

test.each([
  [[200, "OK"], "unavailable"],
  [[503, { status: 503 }], "unavailable"],
  [[401, { status: 401 }], "unauthenticated"],
  [[403, { status: 403 }], "forbidden"],
  [[429, { status: 429 }], "too_many"],
])(
  "the answer %j is an error, and the tool does not run",
  async (reply, code) => {
    const { run, tool } = await guarded(() => reply);
    const error = await run({}).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(DeskError);
    expect(error.code).toBe(code);
    expect(tool).not.toHaveBeenCalled();
  },
);

test.each([
  [410, "expired"],
  [410, "lapsed"],
  [410, "cancelled"],
  [403, "blocked"],
])(
  "a wait that ends in %i %s is a refusal with that status",
  async (code, status) => {
    const { run, tool } = await guarded(({ body }) =>
      body.execution_id ? [code, { status }] : PENDING,
    );
    const error = await run({}).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CallRefused);
    expect(error).toMatchObject({ status, answer: { execution_id: "h1" } });
    expect(tool).not.toHaveBeenCalled();
  },
);

test("the tool gets the arguments that were asked about, whatever happens to the object", async () => {
  const args = { to: ["a"], at: new Date(0) };
  const onPending = () => args.to.push("b");
  const script = ({ body }) =>
    body.execution_id || "ok" in body ? APPROVED : PENDING;
  const { run, tool, desk } = await guarded(script, vi.fn(), { onPending });
  await run(args, "more");
  expect(tool.mock.calls).toEqual([[{ to: ["a"], at: new Date(0) }, "more"]]);
  expect(desk.requests[1].body.args).toEqual({
    to: ["a"],
    at: "1970-01-01T00:00:00.000Z",
  });
});

const loop = { next: {} };
loop.next = loop;

test.each([
  [{ to: [new Set(["a"])] }, "args.to[0] is a Set"],
  [{ amount: Number.POSITIVE_INFINITY }, "args.amount is Infinity"],
  [{ id: 1n }, "args.id is a bigint"],
  [{ amount: 9, toJSON: () => ({ amount: 1 }) }, "args.toJSON is a function"],
  [loop, "nested too deeply"],
  ["text", "one object"],
])("arguments that JSON would change are refused (%#)", async (args, fault) => {
  const { run, desk } = await guarded(() => ALLOWED);
  await expect(run(args)).rejects.toThrow(fault);
  expect(desk.requests).toEqual([]);
});

test("a result is returned even if its outcome cannot be recorded", async () => {
  const warned = vi.spyOn(console, "error").mockImplementation(() => {});
  const { run } = await guarded(
    (_, __, count) => (count === 1 ? APPROVED : [503, {}]),
    () => "done",
  );
  expect(await run({})).toBe("done");
  expect(warned).toHaveBeenCalledWith(
    expect.stringContaining("was not recorded"),
  );
  warned.mockRestore();
});

test("a long explanation is shortened to whole characters", async () => {
  const approval_context = "😀".repeat(3000);
  const { run, desk } = await guarded(() => ALLOWED, vi.fn(), {
    approval_context,
  });
  await run();
  const sent = desk.requests[0].body.approval_context;
  expect(sent).toBe(`${"😀".repeat(999)}…`);
});

test.each([
  [{ url: "localhost:7420", token: "t" }, "DESK_URL"],
  [{ token: "" }, "DESK_TOKEN is not set"],
  [{ token: "a\nb" }, "Copy it again"],
])("the options %j are refused at once", (options, fault) => {
  expect(() => new DeskClient(options)).toThrow(fault);
});

test.each([
  ["a time-out", new DOMException("Too slow", "TimeoutError"), 0],
  [
    "a broken connection",
    new TypeError("fetch failed", {
      cause: Object.assign(new Error("reset"), { code: "ECONNRESET" }),
    }),
    0,
  ],
  ["its own error", new Error("Card declined"), 1],
])(
  "a function that throws is reported as failed only if its end was heard: %s",
  async (_, error, reports) => {
    const tool = vi.fn().mockRejectedValue(error);
    const { run, desk } = await guarded(() => APPROVED, tool);
    await expect(run({})).rejects.toBe(error);
    const outcomes = desk.requests.filter(({ url }) => /outcome/.test(url));
    expect(outcomes).toHaveLength(reports);
  },
);
