// `desk approve --always` shows the rule first, and adds it only after a yes.
import type { OfferJson } from "../../adapters/http/grant-shapes.ts";
import { Refusal } from "../../src/refusal.ts";
import { itemPath, request } from "../service/client.ts";
import { isInteractive, warn } from "../terminal/print.ts";
import { saysYes } from "./confirm-edit.ts";

/** Gives the version of the offer that was shown, and the round of its call. */
export async function confirmAlways(id: string, isConfirmed: boolean) {
  type Held = { round: number; grant?: OfferJson };
  const { grant, round } = await request<Held>("GET", itemPath(id));
  if (!grant?.always) {
    throw new Refusal(
      "conflict",
      "Always is for a waiting call that offers a grant. It also needs a manager, and a policy file of your own. Nothing was approved.",
    );
  }
  const { file, rule } = grant.always;
  warn(`This goes under always in ${file}. It has no end:`);
  for (const line of rule.split("\n")) warn(line);
  const question = "Approve the call, and add the rule? [y/N] ";
  if (isConfirmed || (isInteractive() && (await saysYes(question))))
    return { offer: grant.offer, round };
  const hint = isInteractive() ? "" : " To add this rule, repeat with --yes.";
  throw new Refusal("conflict", `Nothing was approved.${hint}`);
}
