import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { Connection } from "../../../adapters/agent/client/connection.ts";
import { readList } from "../../../adapters/agent/client/findings.ts";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { readCredentials } from "../../../adapters/agent/hooks/credentials.ts";
import { readOwnerToken } from "../../../src/config/data-folder.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { judge } from "../../../src/gate/verdict/judge.ts";
import { tokens } from "../../../src/ledger/views/views.ts";
import type { Context } from "../../../src/operations/context.ts";
import { createToken } from "../../../src/operations/oversight/tokens.ts";
import { Refusal } from "../../../src/refusal.ts";
import { hashOfSecret } from "../../../src/team/tokens.ts";
import { deskAnswersAt } from "../../service/client.ts";
import { withContext } from "../../service/open.ts";
import { readSettings } from "../../settings.ts";

export interface TokenOptions {
  agent?: string;
  for?: string;
  tokenStdin?: boolean;
}

interface Obtained {
  token: string;
  agent?: string;
  for?: string;
  notes: string[];
}

async function holderOf(context: Context, secret: string | undefined) {
  if (!secret) return undefined;
  const token = await context.ledger.get(tokens, hashOfSecret(secret));
  return token?.revokedAt ? undefined : token;
}

function savedToken(credentials: string, host: CodingAgent) {
  try {
    return readCredentials(credentials, host.name).token;
  } catch {
    return undefined;
  }
}

function holdsEvenReads(context: Context, host: CodingAgent, agent: string) {
  const call = { agent, ...host.fileRead(resolve("README.md")) };
  try {
    return judge(call, { policy: context.config.policy }).verdict !== "allow";
  } catch (error) {
    // The policy in force is not at hand, so there is nothing to say of it.
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** Makes the token in Redis, unless an earlier install left one that still fits. */
async function makeToken(
  context: Context,
  host: CodingAgent,
  options: TokenOptions,
  credentials: string,
): Promise<Obtained> {
  const own = await holderOf(context, readSettings().token);
  const you =
    own?.kind === "person" ? own.name : context.config.team.managers[0];
  const person = (options.for ?? you)?.toLowerCase();
  const agent = (options.agent ?? host.name).toLowerCase();

  const saved = savedToken(credentials, host);
  const held = await holderOf(context, saved);
  const fits =
    held?.kind === "agent" && held.name === agent && held.for === person;
  const token =
    (fits && saved) ||
    (await createToken(context, { kind: "agent", name: agent, for: person }));

  const notes: string[] = [];
  if (own && own.kind !== "agent") {
    notes.push(
      `Your DESK_TOKEN can approve calls. Keep it out of ${host.title}'s environment and the project's .env.`,
    );
  }
  if (holdsEvenReads(context, host, agent)) {
    notes.push(
      `The policy in force does not even let ${host.title} read a file unasked. \`desk init ${host.initFlag}\` sets up one made for coding.`,
    );
  }
  return { token, agent, for: person, notes };
}

/** Refuses a token that the desk turns down, which would stop every tool call. Returns notes. */
export async function tryOut(
  connection: Connection,
  startsDesk: boolean,
): Promise<string[]> {
  try {
    await readList(connection, "/v1/calls", "calls");
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "unavailable") {
      return [
        startsDesk
          ? "No desk answers there yet. The hook starts it when it is needed, or run `desk start` now."
          : "No desk answers there yet. Run `desk start`: until then every tool call is refused.",
      ];
    }
    throw new Refusal(
      error.code,
      `${error.message}\nThe hook was not installed. If the desk at ${connection.url} runs elsewhere, make an agent token there and pipe it in with --token-stdin.`,
    );
  }
}

/** A token made in this desk's Redis would mean nothing to another desk that has its port. */
export async function refuseAnotherDesk(
  host: CodingAgent,
  { url, dataDir, redisUrl, envFile }: Settings,
) {
  if (redisUrl || readOwnerToken(dataDir)) return;
  if (!(await deskAnswersAt(url))) return;
  throw new Refusal(
    "conflict",
    `The desk at ${url} is not the one that commands mean here, so nothing was changed.
If it runs on this machine, name its folder:  DESK_CONFIG=FOLDER/desk.yaml desk init ${host.initFlag}
If it runs elsewhere, pipe an agent token to: desk hook ${host.name} --install --token-stdin
For a second desk, set DESK_PORT to a free port in ${envFile}.`,
  );
}

export async function obtainToken(
  host: CodingAgent,
  options: TokenOptions,
  credentials: string,
): Promise<Obtained> {
  if (!options.tokenStdin) {
    await refuseAnotherDesk(host, readSettings());
    return withContext((context) =>
      makeToken(context, host, options, credentials),
    );
  }
  const token = (await text(process.stdin)).trim();
  if (token) return { token, notes: [] };
  throw new Refusal(
    "invalid",
    "--token-stdin found no token on standard input.",
  );
}
