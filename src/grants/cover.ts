import type { Hold } from "../holds/hold.ts";
import type { Offer } from "../holds/offer.ts";
import type { Grant } from "./grant.ts";

const hasCommand = ({ commands }: Offer, key: string) =>
  commands?.some((one) => one.key === key);

/** Whether a grant made from `granted` covers the whole of a call that offers `asked`. */
export function coversWhole(granted: Offer, asked: Offer): boolean {
  if (granted.kind !== asked.kind) return false;
  if (!asked.commands) return !granted.commands;
  return asked.commands.every(({ key }) => hasCommand(granted, key));
}

/** The grants that a call would use: one, or one for each part of a command. Undefined if it is not covered. */
export function grantsCovering<Made extends Pick<Grant, "offer">>(
  asked: Offer,
  inForce: Made[],
): Made[] | undefined {
  const whole = inForce.find(({ offer }) => coversWhole(offer, asked));
  if (whole) return [whole];
  const each = asked.commands?.map(({ key }) =>
    inForce.find(
      ({ offer }) => offer.kind === asked.kind && hasCommand(offer, key),
    ),
  );
  return each?.every((one) => one !== undefined)
    ? [...new Set(each)]
    : undefined;
}

/** A person's no to this very call, or their edit of it, outweighs a yes to its kind, until someone approves it. */
export function wasRefused(hold: Hold): boolean {
  // An edit is a no to the call as it was sent.
  if (hold.edited) return true;
  if ("approval" in hold.state) return false;
  return (
    hold.state.status === "denied" ||
    hold.earlierDenial !== undefined ||
    hold.earlierEdit !== undefined ||
    hold.rewound !== undefined ||
    hold.reopened?.cause === "undo"
  );
}
