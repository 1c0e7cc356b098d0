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
