import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { findProgram } from "../../scripts/programs.mjs";
import { end, printed } from "./redis.mjs";

const NAME = "desk";
const HOST = "127.0.0.1";

/** Sentinel's own periods, in milliseconds. Left alone, they make a failover take over ten seconds. */
const QUICK = Object.entries({
  "info-period": 300,
  "ping-period": 200,
  "ask-period": 200,
  "publish-period": 300,
  "min-link-reconnect-period": 2000,
  "tilt-period": 1000,
}).flat();

/** Below the range of outgoing connections, one of which could take the port of a killed server. */
async function lastingPort(taken) {
  for (;;) {
    const port = randomInt(10_000, 32_000);
    if (taken.has(port)) continue;
    taken.add(port);
    const server = createServer().listen(port, HOST);
    const isFree = await once(server, "listening").catch(() => false);
    await new Promise((resolve) => server.close(resolve));
    if (isFree) return port;
  }
}

async function until(what, attempt) {
  const deadline = Date.now() + 60_000;
  let cause;
  while (Date.now() < deadline) {
    const result = await attempt().catch((error) => {
      cause = error;
    });
    if (result) return result;
    await sleep(100);
  }
  throw new Error(`Waited a minute for ${what}.`, { cause });
}

/** Self-signed, so it is its own authority. */
function makeCertificate(dir) {
  const [cert, key] = [join(dir, "cert.pem"), join(dir, "key.pem")];
  const request = `req -x509 -nodes -days 2 -newkey rsa:2048 -subj /CN=desk-test -addext subjectAltName=IP:${HOST}`;
  execFileSync(
    "openssl",
    [...request.split(" "), "-out", cert, "-keyout", key],
    {
      stdio: "ignore",
    },
  );
  return { cert, key };
}

function listening(port, files, isTls) {
  const lines = [`bind ${HOST}`, `port ${isTls ? 0 : port}`];
  if (isTls) lines.push(`tls-port ${port}`);
  if (!files) return lines;
  return [
    ...lines,
    `tls-cert-file "${files.cert}"`,
    `tls-key-file "${files.key}"`,
    `tls-ca-cert-file "${files.cert}"`,
    "tls-auth-clients no",
    "tls-replication yes",
  ];
}

/** A Redis or a Sentinel. It keeps its role in its own file, as in production. */
function serverOf({ root, port, lines, password, tls, isSentinel }) {
  const dir = join(root, String(port));
  const file = join(dir, "redis.conf");
  mkdirSync(dir);
  writeFileSync(file, [`dir "${dir}"`, ...lines, ""].join("\n"));
  const server = {
    port,
    dir,
    isRunning: () => server.child.exitCode === null && !server.child.signalCode,
    /** `flags` are for this start only. */
    async start(...flags) {
      if (isSentinel) flags.push("--sentinel");
      server.child = spawn(findProgram("redis"), [file, ...flags.map(String)]);
      await printed(server.child, /ready to accept|\+monitor/i);
      if (isSentinel) await server.call("SENTINEL", "DEBUG", ...QUICK);
    },
    kill: () => server.child && end(server.child, "SIGKILL"),
    freeze: () => server.child.kill("SIGSTOP"),
    thaw: () => server.child.kill("SIGCONT"),
    /** One command, on a connection of its own. */
    async call(...command) {
      const client = new Redis({
        host: HOST,
        port,
        password,
        tls,
        protocol: 2,
        retryStrategy: null,
        enableReadyCheck: false,
        commandTimeout: 3000,
        disconnectTimeout: 50,
      });
      client.on("error", () => {});
      return client.call(...command).finally(() => client.disconnect());
    },
  };
  return server;
}

/**
 * A primary, its replicas and three Sentinels, on loopback. `password` is Redis's. `tls` covers the
 * Sentinels too, unless `sentinelTls` is false. With `durable` each Redis syncs every write.
 * `more` are further lines for each Redis's file, and `downAfter` is in milliseconds.
 */
export async function startSentinels({
  replicas = 2,
  password = "",
  sentinelPassword = "",
  tls = false,
  sentinelTls = tls,
  durable = false,
  downAfter = 1000,
  more = [],
} = {}) {
  const root = mkdtempSync(join(tmpdir(), "desk-sentinel-"));
  const files = tls ? makeCertificate(root) : undefined;
  const trust = files && { ca: readFileSync(files.cert) };
  const taken = new Set();
  const servers = [];
  const sentinels = [];

  for (let count = 0; count <= replicas; count++) {
    const port = await lastingPort(taken);
    const lines = [
      ...listening(port, files, tls),
      'save ""',
      "repl-diskless-sync-delay 0",
      "repl-backlog-size 16mb",
      ...(durable ? ["appendonly yes", "appendfsync always"] : []),
      ...(password
        ? [`requirepass "${password}"`, `masterauth "${password}"`]
        : []),
      ...(count > 0 ? [`replicaof ${HOST} ${servers[0].port}`] : []),
      ...more,
    ];
    servers.push(serverOf({ root, port, lines, password, tls: trust }));
  }
  while (sentinels.length < 3) {
    const port = await lastingPort(taken);
    const lines = [
      ...listening(port, files, sentinelTls),
      `sentinel monitor ${NAME} ${HOST} ${servers[0].port} 2`,
      `sentinel down-after-milliseconds ${NAME} ${downAfter}`,
      `sentinel failover-timeout ${NAME} 3000`,
      `sentinel parallel-syncs ${NAME} ${Math.max(replicas, 1)}`,
      ...(password ? [`sentinel auth-pass ${NAME} "${password}"`] : []),
      ...(sentinelPassword ? [`requirepass "${sentinelPassword}"`] : []),
    ];
    const login = {
      password: sentinelPassword,
      tls: sentinelTls ? trust : undefined,
    };
    sentinels.push(serverOf({ root, port, lines, ...login, isSentinel: true }));
  }

  const running = (all) => all.filter((one) => one.isRunning());

  /** Once all running Sentinels name the same one. */
  const primary = () =>
    until("the Sentinels to agree", async () => {
      const ports = await Promise.all(
        running(sentinels).map(async (one) => {
          const reply = await one.call(
            "SENTINEL",
            "get-master-addr-by-name",
            NAME,
          );
          return Number(reply[1]);
        }),
      );
      const isAgreed = new Set(ports).size === 1;
      return isAgreed && servers.find(({ port }) => port === ports[0]);
    });

  const successorOf = (old) =>
    until("a new primary", async () => {
      const now = await primary();
      return now !== old && now;
    });

  async function seesAll(sentinel, followers) {
    const count = async (what, pattern) => {
      const reply = await sentinel.call("SENTINEL", what, NAME);
      const rows = what === "master" ? [reply] : reply;
      return rows.filter((row) => pattern.test(row.join(" "))).length;
    };
    const linked =
      / flags slave .* role-reported slave .* master-link-status ok /;
    return (
      (await count("master", / flags master /)) === 1 &&
      (await count("replicas", linked)) >= followers &&
      (await count("sentinels", / flags sentinel /)) >=
        running(sentinels).length - 1
    );
  }

  /** Resolves with the primary once every running replica follows it, and another failover can start. */
  const healthy = () =>
    until("the replicas and Sentinels to settle", async () => {
      const now = await primary();
      const followers = running(servers).length - 1;
      const info = await now.call("INFO", "replication");
      const online = info.match(/state=online/g)?.length ?? 0;
      if (!info.includes("role:master") || online !== followers) return false;
      const seen = running(sentinels).map((one) => seesAll(one, followers));
      return (await Promise.all(seen)).every(Boolean) && now;
    });

  const login = password ? `:${encodeURIComponent(password)}@` : "";
  const hosts = sentinels.map(({ port }) => `${HOST}:${port}`).join(",");
  const query = [
    sentinelPassword &&
      `sentinel_password=${encodeURIComponent(sentinelPassword)}`,
    tls && !sentinelTls && "sentinel_tls=false",
    tls && `tls_ca=${encodeURIComponent(files.cert)}`,
  ].filter(Boolean);

  const rig = {
    url: `${tls ? "rediss" : "redis"}+sentinel://${login}${hosts}/${NAME}${query.length > 0 ? "?" : ""}${query.join("&")}`,
    servers,
    sentinels,
    primary,
    healthy,
    /** A planned one. Resolves with the new primary, while the old one may still take writes. */
    async failover() {
      const old = await primary();
      await until("a planned failover", async () => {
        if ((await primary()) !== old) return true;
        // Refused while one is under way. Asking again also makes up for one that was given up.
        await running(sentinels)[0].call("SENTINEL", "FAILOVER", NAME);
        await sleep(500);
      });
      return primary();
    },
    /** Resolves with the new primary. The old one is started again as its replica, unless `comeBack` is false. */
    async killPrimary({ comeBack = true } = {}) {
      const old = await primary();
      await old.kill();
      const next = await successorOf(old);
      if (comeBack) await old.start("--replicaof", HOST, next.port);
      return next;
    },
    async close() {
      await Promise.all([...sentinels, ...servers].map((one) => one.kill()));
      rmSync(root, { recursive: true, force: true });
    },
  };
  try {
    for (const one of [...servers, ...sentinels]) await one.start();
    await healthy();
  } catch (error) {
    await rig.close();
    throw error;
  }
  return rig;
}
