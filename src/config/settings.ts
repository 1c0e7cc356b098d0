import { dirname, join, resolve } from "node:path";
import { Refusal } from "../refusal.ts";

export interface Settings {
  /** The team file. It need not exist unless DESK_CONFIG names it. */
  teamFile: string;
  teamFileIsNamed: boolean;
  dataDir: string;
  redisUrl?: string;
  queueUrl?: string;
  host: string;
  port: number;
  /** With no slash at its end. */
  url: string;
  token?: string;
  slack?: { botToken: string; appToken: string; apiUrl?: string };
  discord?: { token: string; apiUrl?: string };
  logLevel: string;
}

const LOG_LEVELS = [
  "trace",
  "debug",
  "info",
  "warn",
  "error",
  "fatal",
  "silent",
];

type Read = (name: string) => string | undefined;

function readUrl(read: Read, name: string, example: string) {
  const value = read(name);
  if (value === undefined) return undefined;
  const scheme = new RegExp(`^${example.split(":")[0]}s?://`, "i");
  if (scheme.test(value) && URL.canParse(value)) return value;
  // The value is not echoed: a Redis address can hold a password.
  throw new Refusal("invalid", `${name} must be an address like ${example}.`);
}

function readRedis(read: Read, name: string) {
  const value = read(name);
  if (value?.startsWith("/")) return value;
  return readUrl(read, name, "redis://127.0.0.1:6379");
}

function readPort(read: Read): number {
  const text = read("DESK_PORT") ?? "7420";
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new Refusal(
    "invalid",
    `DESK_PORT is ${JSON.stringify(text)}. Use a port number, such as 7420.`,
  );
}

function readSlack(read: Read): Settings["slack"] {
  const botToken = read("SLACK_BOT_TOKEN");
  const appToken = read("SLACK_APP_TOKEN");
  const apiUrl = readUrl(read, "SLACK_API_URL", "http://127.0.0.1:9000/api/");
  if (botToken && appToken) return { botToken, appToken, apiUrl };
  if (!botToken && !appToken) return undefined;
  const missing = botToken ? "SLACK_APP_TOKEN" : "SLACK_BOT_TOKEN";
  throw new Refusal(
    "invalid",
    `Slack needs two tokens, and ${missing} is not set. \`desk init --slack\` shows where to find it.`,
  );
}

function readDiscord(read: Read): Settings["discord"] {
  const token = read("DISCORD_TOKEN");
  const apiUrl = readUrl(read, "DISCORD_API_URL", "http://127.0.0.1:9000/api");
  return token ? { token, apiUrl } : undefined;
}

function readLogLevel(read: Read): string {
  const level = read("LOG_LEVEL")?.toLowerCase() ?? "info";
  if (LOG_LEVELS.includes(level)) return level;
  throw new Refusal(
    "invalid",
    `LOG_LEVEL must be one of ${LOG_LEVELS.join(", ")}.`,
  );
}

export function addressOf(host: string, port: number): string {
  if (host === "0.0.0.0" || host === "::") return `http://127.0.0.1:${port}`;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** An empty variable counts as one that is not set. */
export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const read: Read = (name) => env[name]?.trim() || undefined;
  const teamFile = resolve(read("DESK_CONFIG") ?? "desk.yaml");
  const host = read("DESK_HOST") ?? "127.0.0.1";
  const port = readPort(read);
  const url = readUrl(read, "DESK_URL", "http://127.0.0.1:7420");
  return {
    teamFile,
    teamFileIsNamed: read("DESK_CONFIG") !== undefined,
    dataDir: resolve(read("DESK_DATA") ?? join(dirname(teamFile), ".desk")),
    redisUrl: readRedis(read, "REDIS_URL"),
    queueUrl: readRedis(read, "DESK_QUEUE_URL"),
    host,
    port,
    url: url?.replace(/\/+$/, "") ?? addressOf(host, port),
    token: read("DESK_TOKEN"),
    slack: readSlack(read),
    discord: readDiscord(read),
    logLevel: readLogLevel(read),
  };
}
