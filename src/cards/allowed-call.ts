// A call that ran with no card, as a search or the audit opens it.
import { type Args, toolOf } from "../calls/call.ts";
import { headlineOf } from "../calls/display.ts";
import { byImportance } from "../calls/preview.ts";
import { type AllowedCall, grantMakersOf } from "../holds/allowed-call.ts";
import { placeOf } from "../policy/verdict.ts";
import { argumentFields } from "./hold/arguments.ts";
import { type Card, claimsOf } from "./hold/card.ts";
import { headlineSpans } from "./hold/headline.ts";
import { callerLine, withReason } from "./hold/status-lines.ts";
import { linksField } from "./links.ts";
import {
  code,
  flatten,
  heading,
  line,
  type Part,
  phrase,
  quiet,
  time,
  untrusted,
} from "./message/message.ts";

export function allowedCallCard(
  call: AllowedCall,
  args: Args,
  links?: string[],
): Card {
  const { id, at, grants, outcome, display } = call;
  const { reason } = call.ruling;
  const headline = headlineOf(display, args);
  const tool = code(toolOf(call));
  const by = grants
    ? phrase`the grant ${code(grants.map((grant) => grant.id).join(", "))} of ${untrusted(grantMakersOf(call).join(" and "))}`
    : "the policy";
  const result = outcome
    ? `The agent reports that it ${outcome.ok ? "succeeded" : "failed"}`
    : "Result unknown. The agent has not reported back.";
  return {
    notification: "Allowed call",
    tone: outcome?.ok === false ? "bad" : "good",
    head: flatten<Part>(
      heading("Allowed: ", headline ? headlineSpans(headline) : tool),
      headline && line(tool),
      line(phrase`Allowed by ${by}, ${time(at)}. Nobody was shown this call.`),
      withReason(result, outcome?.detail),
      callerLine(call),
    ),
    args: argumentFields(byImportance(args, reason.tested), call),
    claims: [...claimsOf(call), ...linksField(links)],
    foot: [
      quiet(
        phrase`Rule ${code(reason.fitted ?? reason.rule)} in ${untrusted(placeOf(reason))} · ${id}`,
      ),
    ],
    buttons: [],
  };
}
