import { MAX_REASON } from "../../desk/reason.ts";
import { type Button, LABELS } from "./button.ts";

export interface FormField {
  name: string;
  /** Plain text, which may be an agent's. */
  label: string;
  hint: string;
  longest: number;
  hasLines?: boolean;
  isRequired?: boolean;
  /** The initial value. */
  value?: string;
}

/** The form that a button opens before it acts. */
export interface Form {
  title: string;
  /** The label of the button that sends it. */
  submit: string;
  fields: FormField[];
}

/** A submitted form's values by field name. A missing field was left unchanged. */
export type FormValues = Record<string, string>;

/** The largest form that every chat platform can show. */
export const CHAT_FORM = { fields: 5, characters: 3000 };

export function reasonField(label: string, hint: string): FormField {
  return { name: "reason", label, hint, longest: MAX_REASON, hasLines: true };
}

export const DENY_FORM: Form = {
  title: "Deny this call",
  submit: LABELS.deny,
  fields: [
    reasonField(
      "Reason",
      "The agent is told this, so say what it should do instead.",
    ),
  ],
};

const FORMS: Partial<Record<Button["action"], Form>> = {
  deny: DENY_FORM,
  deny_all: {
    ...DENY_FORM,
    title: "Deny all these calls",
    submit: LABELS.deny_all,
  },
  resolve: {
    title: "Resolve this finding",
    submit: LABELS.resolve,
    fields: [
      reasonField("Note", "Whoever reported the finding can read this."),
    ],
  },
  answer: {
    title: "Answer this question",
    submit: "Send",
    fields: [
      {
        ...reasonField("Your answer", "Whoever asked gets these words."),
        isRequired: true,
      },
    ],
  },
  defer: {
    title: "Defer this finding",
    submit: LABELS.defer,
    fields: [
      {
        name: "until",
        label: "Until",
        hint: "A date such as 2027-01-15, or a time such as 3d. Leave it empty for no end.",
        longest: 40,
      },
    ],
  },
};

/** Forms are static, because a platform allows only 3 seconds between a press and its form. */
export function formOf({ action }: Pick<Button, "action">): Form | undefined {
  return FORMS[action];
}

/** The non-empty values that belong to this button's form. */
export function filledIn(
  button: Pick<Button, "action">,
  values: FormValues = {},
): FormValues {
  const names = formOf(button)?.fields.map(({ name }) => name) ?? [];
  return Object.fromEntries(
    Object.entries(values).filter(
      ([name, text]) => text && names.includes(name),
    ),
  );
}
