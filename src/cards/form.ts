import { MAX_REASON } from "../desk/reason.ts";
import type { Button } from "./button.ts";

/** A question that a button asks before it acts. The answer may always be left empty. */
export interface Form {
  title: string;
  label: string;
  hint: string;
  /** The field of the action that the answer fills. */
  field: "reason" | "until";
  longest: number;
}

const FORMS: Partial<Record<Button["action"], Form>> = {
  deny: {
    title: "Deny this call",
    label: "Reason",
    hint: "The agent is told this, so say what it should do instead.",
    field: "reason",
    longest: MAX_REASON,
  },
  resolve: {
    title: "Resolve this finding",
    label: "Note",
    hint: "Its source can read this.",
    field: "reason",
    longest: MAX_REASON,
  },
  defer: {
    title: "Defer this finding",
    label: "Until",
    hint: "A date such as 2027-01-15, or a time such as 3d. Leave it empty for no end.",
    field: "until",
    longest: 40,
  },
};

/** It needs nothing from Redis, since a platform opens a form only within 3 seconds of the press. */
export function formOf(button: Button): Form | undefined {
  return FORMS[button.action];
}
