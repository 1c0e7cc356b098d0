import type { Command } from "commander";
import type { GrantJson } from "../../adapters/http/grant-shapes.ts";
import { utcTime } from "../../src/cards/message/plain-text.ts";
import { request } from "../service/client.ts";
import { type Output, print } from "../terminal/print.ts";

export function linesOfGrant(grant: GrantJson): string[] {
  const { id, covers, by, until, used, calls } = grant;
  const uses = calls ? `${used} of ${calls}` : used;
  return [
    `${id}  ${covers}`,
    `${" ".repeat(id.length)}  by ${by} · until ${utcTime(Date.parse(until))} · uses: ${uses}`,
  ];
}

export function addGrantCommands(program: Command): void {
  const command = program
    .command("grants")
    .description("list the grants in force, or revoke one");
  command
    .command("list", { isDefault: true })
    .description("list the grants in force (also plain `desk grants`)")
    .action(async (options: Output) => {
      const list = await request<{ grants: GrantJson[] }>("GET", "/v1/grants");
      print(options, list, ({ grants }) =>
        grants.length > 0 ? grants.map(linesOfGrant) : "No grant is in force.",
      );
    });
  command
    .command("revoke")
    .description("end a grant now")
    .argument("<id>", "the grant's id, as `desk grants` lists it")
    .action(async (id: string, options: Output) => {
      const path = `/v1/grants/${encodeURIComponent(id)}`;
      print(options, await request<GrantJson>("DELETE", path), (grant) => [
        `${grant.ended === "revoked" ? "Revoked" : "Already over"}: ${grant.covers}`,
      ]);
    });
}
