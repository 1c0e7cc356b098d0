import { join, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "../refusal.ts";
import type { PlatformKeys } from "../team/chat-ids.ts";
import { addressOf } from "./address.ts";
import { deskFiles } from "./desk-files.ts";
import { readLastStart } from "./last-start.ts";
import { isSentinelAddress, parseSentinelAddress } from "./sentinel-address.ts";
import { addressLike, readVariables } from "./variables.ts";

export interface PlatformConfig<Own = unknown> extends PlatformKeys {
  /** Parses the environment into the platform's settings, or into undefined when it is off. */
  variables: z.ZodType<Own | undefined>;
}

export type Settings = ReturnType<typeof settingsFrom>;

const LOG_LEVELS = [
  "trace",
  "debug",
  "info",
  "warn",
  "error",
  "fatal",
  "silent",
];

export const SHORTEST_SEAL_KEY = 32;

const isPort = (text: string) =>
  /^\d{1,5}$/.test(text) && Number(text) <= 65535;
const checkedAddress = addressLike(
  "redis://127.0.0.1:6379",
  (text) => text.startsWith("/") || isSentinelAddress(text),
).superRefine((text, context) => {
  try {
    if (text && isSentinelAddress(text)) parseSentinelAddress(text);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});

/** `valkey://` and `valkeys://` are other names for `redis://` and `rediss://`. */
export const redisAddress = z
  .string()
  .optional()
  .transform((text) => text?.replace(/^valkey/i, "redis"))
  .pipe(checkedAddress);

const VARIABLES = z.object({
  DESK_CONFIG: z.string().optional(),
  DESK_DATA: z.string().optional(),
  DESK_ARCHIVE: z.string().optional(),
  DESK_SEAL_KEY: z
    .string()
    .min(
      SHORTEST_SEAL_KEY,
      `must have at least ${SHORTEST_SEAL_KEY} characters. Make one with \`openssl rand -hex 32\`.`,
    )
    .optional(),
  DESK_HOST: z.string().optional(),
  DESK_PORT: z
    .string()
    .refine(isPort, {
      error: ({ input }) =>
        `is ${JSON.stringify(input)}. Use a port number, such as 7420.`,
    })
    .transform(Number)
    .optional(),
  DESK_URL: addressLike("http://127.0.0.1:7420"),
  DESK_TOKEN: z.string().optional(),
  REDIS_URL: redisAddress,
  DESK_QUEUE_URL: redisAddress,
  DESK_REPLICAS: z
    .string()
    .regex(/^\d{1,2}$/, "must be a number of replicas, such as 0 or 2.")
    .transform(Number)
    .optional(),
  DESK_ALLOW_VOLATILE: z.stringbool("must be 1 or 0.").default(false),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(", ")}.`))
    .default("info"),
});

function addressIn(given: z.infer<typeof VARIABLES>) {
  const { DESK_URL, DESK_HOST, DESK_PORT } = given;
  const [host, port] = [DESK_HOST ?? "127.0.0.1", DESK_PORT ?? 7420];
  const url = DESK_URL?.replace(/\/+$/, "") ?? addressOf(host, port);
  const isSet = (DESK_URL ?? DESK_HOST ?? DESK_PORT) !== undefined;
  return { host, port, url, isSet };
}

/** The desk's address, if these variables name one. */
export function addressSetIn(variables: NodeJS.ProcessEnv) {
  const { url, isSet } = addressIn(readVariables(VARIABLES, variables));
  return isSet ? url : undefined;
}

export function settingsFrom(
  env: NodeJS.ProcessEnv,
  platforms: PlatformConfig[],
) {
  const given = readVariables(VARIABLES, env);
  const files = deskFiles(env);
  const dataDir = resolve(given.DESK_DATA ?? files.dataDir);
  const { host, port, url, isSet } = addressIn(given);
  const lastStart = readLastStart(dataDir);
  return {
    ...files,
    teamFileIsNamed: given.DESK_CONFIG !== undefined,
    dataDir,
    archiveDir: resolve(given.DESK_ARCHIVE ?? join(dataDir, "archive")),
    sealKey: given.DESK_SEAL_KEY,
    redisUrl: given.REDIS_URL,
    replicas: given.DESK_REPLICAS,
    allowsVolatile: given.DESK_ALLOW_VOLATILE,
    queueUrl: given.DESK_QUEUE_URL,
    host,
    port,
    /** The address that a service with these settings gives in its links. */
    serviceUrl: url,
    /** The address that commands call. If none is set, it is where the service last listened. */
    url: isSet ? url : (lastStart?.addresses[0] ?? url),
    lastStart,
    token: given.DESK_TOKEN,
    logLevel: given.LOG_LEVEL,
    platforms,
    /** Each platform's settings, by its name. Undefined for one that is off. */
    chat: Object.fromEntries(
      platforms.map((one) => [one.name, readVariables(one.variables, env)]),
    ),
  };
}
