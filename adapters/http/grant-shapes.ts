// The API's JSON for grants, and for the grant that a held call offers.

import { z } from "zod";
import { namesOf } from "../../src/calls/call.ts";
import { coverSentence, offerSentence } from "../../src/cards/grants.ts";
import { END_CAUSES, type Grant } from "../../src/grants/grant.ts";
import { offerVersion, spansOf } from "../../src/grants/offer.ts";
import { iso } from "../../src/holds/answer.ts";
import type { OfferView } from "../../src/holds/offer.ts";

export const alwaysShape = z.object({
  file: z.string().describe("The policy file."),
  rule: z.string().describe("YAML, as an item of the file's `always` list."),
});

export const offerShape = z
  .object({
    up_to: z.string(),
    covers: z
      .string()
      .describe("What it covers and what still asks. Show it before granting."),
    spans: z.array(z.string()).describe("The durations to choose from."),
    calls: z.number().optional(),
    releases: z.number().describe("Other waiting calls that it would release."),
    offer: z
      .string()
      .describe("This version of the offer. Send it with grant or always."),
    always: alwaysShape
      .optional()
      .describe("For a manager: what `always` would add. Show it first."),
  })
  .describe("The grant that the caller may make with an approval.");

export type OfferJson = z.output<typeof offerShape>;

export function offerJson(view: OfferView): OfferJson {
  const { offer, releases = 0 } = view;
  return {
    up_to: offer.span,
    covers: offerSentence(view),
    spans: spansOf(offer),
    calls: offer.calls,
    releases,
    offer: offerVersion(view),
    always: view.always,
  };
}

export const grantShape = z.object({
  id: z.string(),
  covers: z.string(),
  agent: z.string(),
  requester: z.string().optional(),
  account: z.string().optional(),
  connector: z.string(),
  action: z.string(),
  root: z.string().optional(),
  rule: z.string(),
  by: z.string(),
  made_at: z.string(),
  made_from: z.string().describe("The id of the held call."),
  until: z.string(),
  calls: z.number().optional().describe("The most that it allows."),
  used: z.number(),
  ended: z.enum(END_CAUSES).optional(),
});
export type GrantJson = z.output<typeof grantShape>;

export function grantJson(grant: Grant): GrantJson {
  return {
    id: grant.id,
    ...namesOf(grant),
    rule: grant.rule,
    covers: coverSentence(grant),
    root: grant.workspace?.repository ?? grant.workspace?.root,
    by: grant.by.person,
    made_at: iso(grant.by.at),
    made_from: grant.hold,
    until: iso(grant.until),
    calls: grant.offer.calls,
    used: grant.used,
    ended: grant.ended?.cause,
  };
}
