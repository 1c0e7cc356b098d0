// Gets the agent token that a hook is installed with.
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { Connection } from "../../../adapters/agent/client/connection.ts";
import { listHolds } from "../../../adapters/agent/client/holds.ts";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import type { Call } from "../../../src/calls/call.ts";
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
import { readCredentials } from "./credentials.ts";
import type { Scope } from "./scope.ts";

export interface TokenOptions {
  agent?: string;
  for?: string;
  tokenStdin?: boolean;
}

interface HookToken {
  token: string;
  agent?: string;
  for?: string;
  notes: string[];
}

async function liveToken(context: Context, secret: unknown) {
  // A damaged credentials file can hold anything, and installing again must repair it.
  if (typeof secret !== "string") return undefined;
  const token = await context.ledger.get(tokens, hashOfSecret(secret));
  return token?.revokedAt ? undefined : token;
}

function policyStopsReads(context: Context, host: CodingAgent, agent: string) {
  const event = {
    ...host.readFileEvent(resolve("README.md")),
    cwd: process.cwd(),
  };
  const step = host.stepOf(event, { unattended: false });
  if (step?.type !== "call") return false;
  const call = { ...step.call, agent } as Call;
  try {
    return judge(call, { policy: context.config.policy }).verdict !== "allow";
  } catch (error) {
    // The desk's policy cannot be loaded from this folder.
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** Creates a token in the ledger, unless an earlier install left one for the same agent and person. */
async function createOrReuseToken(
  context: Context,
  { agent: host, credentials }: Scope,
  options: TokenOptions,
): Promise<HookToken> {
  const own = await liveToken(context, readSettings().token);
  const you =
    own?.kind === "person" ? own.name : context.config.team.managers[0];
  const person = (options.for ?? you)?.toLowerCase();
  const agent = (options.agent ?? host.name).toLowerCase();

  const saved = readCredentials(credentials).token;
  const old = await liveToken(context, saved);
  const isReusable =
    old?.kind === "agent" && old.name === agent && old.for === person;
  const token =
    (isReusable && saved) ||
    (await createToken(context, { kind: "agent", name: agent, for: person }));

  const notes: string[] = [];
  if (own && own.kind !== "agent") {
    notes.push(
      `Your DESK_TOKEN can approve calls. Keep it out of ${host.title}'s environment and the project's .env.`,
    );
  }
  if (policyStopsReads(context, host, agent)) {
    notes.push(
      `The policy in force does not even let ${host.title} read a file without asking. \`desk init --${host.name}\` sets up one made for coding.`,
    );
  }
  return { token, agent, for: person, notes };
}

/** Throws if the desk rejects the token, since the hook would then refuse every call. Returns notes for the user. */
export async function checkToken(
  connection: Connection,
  startsDesk: boolean,
): Promise<string[]> {
  try {
    await listHolds(connection);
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

/** Throws if another desk has this one's port, because it would not know a token that is created here. */
export async function refuseAnotherDesk(
  host: CodingAgent,
  { url, dataDir, redisUrl, envFile }: Settings,
) {
  if (redisUrl || readOwnerToken(dataDir)) return;
  if (!(await deskAnswersAt(url))) return;
  throw new Refusal(
    "conflict",
    `The desk at ${url} is not the one that commands in this folder use, so nothing was changed.
If it runs on this machine, name its folder:  DESK_CONFIG=FOLDER/desk.yaml desk init --${host.name}
If it runs elsewhere, pipe an agent token to: desk hook ${host.name} --install --token-stdin
For a second desk, set DESK_PORT to a free port in ${envFile}.`,
  );
}

export async function obtainToken(
  scope: Scope,
  options: TokenOptions,
): Promise<HookToken> {
  if (!options.tokenStdin) {
    return withContext((context) =>
      createOrReuseToken(context, scope, options),
    );
  }
  const token = (await text(process.stdin)).trim();
  if (token) return { token, notes: [] };
  throw new Refusal(
    "invalid",
    "--token-stdin found no token on standard input.",
  );
}
