import { basename } from "node:path";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { hasDeskHere } from "../../src/config/desk-files.ts";
import { oneOf } from "../../src/input/spelling.ts";
import { LINK_LIFE, signInLink } from "../../src/operations/access/sign-in.ts";
import type { Context } from "../../src/operations/context.ts";
import { hashOfSecret } from "../../src/team/tokens.ts";
import { shellQuoted } from "../../src/text/shell-quote.ts";
import { formatDuration } from "../../src/time/duration.ts";

const FIRST_CALL = JSON.stringify({
  connector: "gmail",
  action: "send_email",
  args: { to: "customer@example.org", subject: "Hello" },
});

/** What `desk start` prints while no chat is set up: a sign-in link, and a first call to try. */
export async function firstSteps(
  context: Context,
  ownerToken: string,
): Promise<string> {
  const owner = { surface: "cli", token: hashOfSecret(ownerToken) } as const;
  const link = await signInLink(context, owner);
  const program = process.argv[1] ?? "desk";
  const defineDesk =
    basename(program) === "desk"
      ? ""
      : `  desk() { node ${shellQuoted(program)} "$@"; }\n`;
  const inits = PLATFORMS.map(({ name }) => `\`desk init --${name}\``);
  return `
Open your desk (the link works once, for ${formatDuration(LINK_LIFE)}; \`desk login\` makes another):

  ${link.url}

To hold a first call and approve it, paste this into another terminal${hasDeskHere() ? " in this folder" : ""}:

${defineDesk}  TOKEN=$(desk token create --agent demo)
  CALL=${shellQuoted(FIRST_CALL)}
  ask() { curl -s ${context.url}/v1/calls -H "Authorization: Bearer $TOKEN" -d "$CALL"; echo; }
  ID=$(ask | grep -o 'c_[0-9a-f]*' | head -n 1)
  desk show "$ID"
  desk approve "$ID"
  ask

The last answer is "approved". Ask once more and it is "already_used": one yes, one call.
For cards in chat, run ${oneOf(inits)}.
`;
}
