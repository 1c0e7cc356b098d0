import { type Command, Option } from "commander";
import type { Context } from "../../src/operations/context.ts";
import { Refusal } from "../../src/refusal.ts";
import {
  describeHolder,
  type Holder,
  hashOfSecret,
  idOfToken,
  type Token,
} from "../../src/team/tokens.ts";
import { columns, type Output, print } from "../terminal/print.ts";

type Operations = typeof import("../../src/operations/oversight/tokens.ts");

/** The operations are imported only when they run, so that other commands start quickly. */
async function withTokens<T>(
  work: (tokens: Operations, context: Context) => Promise<T>,
) {
  const { withContext } = await import("../service/open.ts");
  const tokens = await import("../../src/operations/oversight/tokens.ts");
  return withContext((context) => work(tokens, context));
}

interface CreateOptions extends Output {
  agent?: string;
  person?: string;
  for?: string;
  relay?: boolean;
}

function holderOf({
  agent,
  person,
  relay,
  for: requester,
}: CreateOptions): Holder {
  if (agent !== undefined)
    return { kind: "agent", name: agent, for: requester, relay };
  if (person !== undefined) return { kind: "person", name: person };
  throw new Refusal(
    "invalid",
    "Say whose token it is: --agent NAME or --person NAME.",
  );
}

function tokenJson({ hash, createdAt, revokedAt, ...holder }: Token) {
  return {
    id: idOfToken(hash),
    ...holder,
    created_at: new Date(createdAt).toISOString(),
    revoked_at: revokedAt && new Date(revokedAt).toISOString(),
  };
}

export function addTokenCommands(program: Command): void {
  const token = program
    .command("token")
    .description("create, list and revoke tokens, directly in Redis");

  token
    .command("create")
    .description("create a token and print it once; only its hash is stored")
    .option(
      "--agent <name>",
      "create it for this agent, which can ask and report",
    )
    .option("--for <person>", "the person on whose behalf the agent calls")
    .addOption(
      new Option(
        "--relay",
        "let the agent name a requester in each call",
      ).conflicts("for"),
    )
    .addOption(
      new Option(
        "--person <name>",
        "create it for this person, who can decide",
      ).conflicts(["agent", "for", "relay"]),
    )
    .action(async (options: CreateOptions) => {
      const holder = holderOf(options);
      const secret = await withTokens((tokens, context) =>
        tokens.createToken(context, holder),
      );
      const made = { id: idOfToken(hashOfSecret(secret)), token: secret };
      print(options, made, () => secret);
    });

  token
    .command("list")
    .description("list tokens by id")
    .action(async (options: Output) => {
      const all = await withTokens((tokens, context) =>
        tokens.listTokens(context),
      );
      print(options, all.map(tokenJson), (rows) =>
        columns(
          rows.map((row) => [
            row.id,
            describeHolder(row),
            `made ${row.created_at.slice(0, 10)}`,
            row.revoked_at ? `revoked ${row.revoked_at.slice(0, 10)}` : "",
          ]),
        ),
      );
    });

  token
    .command("revoke")
    .argument(
      "<id>",
      "a token's id, or an agent's or person's name for all their tokens",
    )
    .description(
      "revoke a token, and any of its approvals that no agent has used yet",
    )
    .action(async (which: string, options: Output) => {
      const revoked = await withTokens((tokens, context) =>
        tokens.revokeTokens(context, which),
      );
      print(options, revoked.map(tokenJson), (rows) =>
        rows.map((row) => `Revoked ${row.id} (${describeHolder(row)}).`),
      );
    });
}
