// Runs the built `desk` command in a folder of its own. `npm test` builds it first.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Ledger } from "../../dist/src/ledger/ledger.js";
import { connect } from "../../dist/src/ledger/redis/connection.js";
import { hashOfSecret, newSecret } from "../../dist/src/team/tokens.js";
import { end, freePort, printed } from "./redis.mjs";

export const DESK = fileURLToPath(
  new URL("../../dist/cli/main.js", import.meta.url),
);

/** Nothing listens here, so a test that forgets its fake cannot dial a real platform. */
const NOWHERE = "http://127.0.0.1:1";

/** An HTTP client: `api.post(path, body, headers)` gives `{ status, body, headers }`. */
export function apiClient(url, token) {
  const method = (name) => async (path, body, headers) => {
    const response = await fetch(url + path, {
      method: name,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
      body:
        typeof body === "string" || Buffer.isBuffer(body)
          ? body
          : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /[/+]json/.test(response.headers.get("content-type"));
    return {
      status: response.status,
      body: isJson ? JSON.parse(text) : text,
      headers: response.headers,
    };
  };
  return {
    token,
    get: method("GET"),
    post: method("POST"),
    put: method("PUT"),
    delete: method("DELETE"),
  };
}

async function storeToken(address, holder) {
  const secret = newSecret();
  const hash = hashOfSecret(secret);
  const redis = await connect(address);
  try {
    await new Ledger(redis).transact(async (tx) => {
      tx.emit({ type: "token.created", at: Date.now(), hash, holder });
    });
  } finally {
    redis.disconnect();
  }
  return secret;
}

/**
 * A folder with these files, in which nothing runs yet. `team` and `policy` are YAML texts; the
 * team file is pointed at the policy. With no REDIS_URL in `env`, Redis is the embedded one.
 * The folder is also HOME. It holds the desk, unless `own` asks for the user's own desk below it.
 */
export async function makeService({ team, policy, own, env = {} } = {}) {
  const dir = mkdtempSync(join(tmpdir(), "desk-"));
  const configDir = own ? join(dir, ".config/decision-desk") : dir;
  const dataDir = join(dir, own ? ".local/state/decision-desk/data" : ".desk");
  const writeConfig = (name, text) => {
    mkdirSync(configDir, { recursive: true });
    writeFileSync(join(configDir, name), text);
  };
  const port = await freePort();
  const children = [];
  const isServedByOneRedis = () =>
    service.child?.exitCode === null &&
    !service.child.killed &&
    (existsSync(service.redis) || service.redis.startsWith("redis://127."));
  const service = {
    dir,
    configDir,
    dataDir,
    /** The file that is run as `desk`. */
    program: DESK,
    url: `http://127.0.0.1:${port}`,
    /** For a Redis client or BullMQ. */
    redis: env.REDIS_URL ?? join(dataDir, "redis.sock"),
    /** All that its `desk start` processes have printed. */
    output: "",
    env: {
      PATH: process.env.PATH,
      HOME: dir,
      DESK_PORT: String(port),
      // Most tests' own Redis keeps nothing, to be quick.
      DESK_ALLOW_VOLATILE: "1",
      SLACK_API_URL: `${NOWHERE}/api/`,
      DISCORD_API_URL: `${NOWHERE}/api`,
      TELEGRAM_API_URL: NOWHERE,
      ...env,
    },

    write: (name, text) => writeFileSync(join(dir, name), text),
    writeTeam: (text) =>
      writeConfig(
        "desk.yaml",
        `${policy ? "policy: policy.yaml\n" : ""}${text}`,
      ),
    writePolicy: (text) => writeConfig("policy.yaml", text),

    spawn(args, more, cwd = dir) {
      const child = spawn(process.execPath, [service.program, ...args], {
        cwd,
        env: { ...service.env, ...more },
      });
      children.push(child);
      return child;
    },

    /** Runs a command to its end: `{ code, stdout, stderr }`. */
    async desk(args, { env: more, input, cwd } = {}) {
      const child = service.spawn(args, more, cwd);
      const result = { stdout: "", stderr: "" };
      for (const stream of ["stdout", "stderr"]) {
        child[stream].setEncoding("utf8").on("data", (text) => {
          result[stream] += text;
        });
      }
      child.stdin.on("error", () => {}).end(input);
      const [code] = await once(child, "close");
      return { code, ...result };
    },

    /** Starts a process, and resolves with it once it runs. It becomes `service.child`. */
    async start(args = [], more = {}) {
      const child = service.spawn(["start", ...args], more);
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => {
          service.output += text;
        });
      }
      service.child = child;
      await printed(child, /Decision Desk is running/);
      return child;
    },
    stop: (signal = "SIGTERM") => end(service.child, signal),

    killEmbeddedRedis() {
      const pidFile = join(dataDir, "redis.pid");
      if (!existsSync(pidFile)) return;
      process.kill(Number(readFileSync(pidFile, "utf8")), "SIGKILL");
      rmSync(pidFile);
    },

    async token(...flags) {
      const { code, stdout, stderr } = await service.desk([
        "token",
        "create",
        ...flags,
      ]);
      if (code !== 0) throw new Error(stderr);
      return stdout.trim();
    },
    api: (token) => apiClient(service.url, token),
    /** A client with a new token. Running the command for it would cost half a second. */
    async client(kind, name, ...flags) {
      const canStore = flags.length === 0 && isServedByOneRedis();
      const token = canStore
        ? await storeToken(service.redis, { kind, name })
        : await service.token(`--${kind}`, name, ...flags);
      return service.api(token);
    },
    agent: (name = "support", ...flags) =>
      service.client("agent", name, ...flags),
    person: (name) => service.client("person", name),

    async close() {
      await Promise.all(children.map((child) => end(child, "SIGKILL")));
      // A hook may have started the desk.
      if (existsSync(join(dir, ".local/state/decision-desk/logs")))
        await service.desk(["stop"]);
      service.killEmbeddedRedis();
      rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  if (!own && !team && !policy) mkdirSync(dataDir);
  if (policy) service.writePolicy(policy);
  if (team || policy)
    service.writeTeam(team ?? "people: { owner: {} }\nmanagers: [owner]\n");
  return service;
}

/** The same, with `desk start` running. */
export async function startService(options) {
  const service = await makeService(options);
  try {
    await service.start();
    return service;
  } catch (error) {
    await service.close();
    throw error;
  }
}
