// LangGraph's interrupt and resume, on a PostgreSQL of its own with the default, durable settings.
import { strictEqual } from "node:assert";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chownSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  Annotation,
  Command,
  interrupt,
  START,
  StateGraph,
} from "@langchain/langgraph";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { findProgram } from "../../scripts/programs.mjs";
import { end, freePort, printed } from "../../test/support/redis.mjs";

const NOBODY = 65534;

async function startPostgres() {
  const programs = dirname(realpathSync(findProgram("postgres")));
  const dir = mkdtempSync(join(tmpdir(), "desk-postgres-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(dir, NOBODY, NOBODY);
  const options = { ...user, cwd: dir, env: { LC_ALL: "C" } };
  execFileSync(
    join(programs, "initdb"),
    ["-D", dir, "-U", "bench", "-A", "trust"],
    options,
  );
  const port = await freePort();
  const flags = ["-D", dir, "-h", "127.0.0.1", "-p", port, "-k", dir];
  const child = spawn(join(programs, "postgres"), flags, options);
  await printed(child, /ready to accept connections/);
  return {
    url: `postgresql://bench@127.0.0.1:${port}/postgres`,
    async close() {
      await end(child, "SIGTERM");
      rmSync(dir, { recursive: true });
    },
  };
}

export async function startLangGraph() {
  const postgres = await startPostgres();
  const checkpointer = PostgresSaver.fromConnString(postgres.url);
  await checkpointer.setup();
  const graph = new StateGraph(
    Annotation.Root({ call: Annotation(), isReleased: Annotation() }),
  )
    .addNode("gate", ({ call }) => ({
      isReleased: interrupt(call) === "approve",
    }))
    .addEdge(START, "gate")
    .compile({ checkpointer });
  return {
    async cycle(call) {
      const thread = { configurable: { thread_id: randomUUID() } };
      await graph.invoke({ call }, thread);
      const state = await graph.invoke(
        new Command({ resume: "approve" }),
        thread,
      );
      strictEqual(state.isReleased, true);
    },
    async close() {
      await checkpointer.end();
      await postgres.close();
    },
  };
}
