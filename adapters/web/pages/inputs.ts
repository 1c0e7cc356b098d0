import type {
  Form,
  FormField,
  FormValues,
} from "../../../src/cards/message/form.ts";
import { type Content, type Html, html } from "../html.ts";

const MOST_ROWS = 14;

function inputHtml(field: FormField, text: string, marks: Content): Html {
  const { name, longest, isRequired } = field;
  const common = html`name="${name}" maxlength="${longest}"${isRequired && html` required`}${marks}`;
  if (!field.hasLines)
    return html`<input ${common} value="${text}" autocomplete="off">`;
  const rows = Math.min(text.split("\n").length + 1, MOST_ROWS);
  // A browser drops a line break that comes first, so it is given one to drop.
  return html`<textarea ${common} rows="${rows}">${`\n${text}`}</textarea>`;
}

/** A form's fields. `typed` is what a refused form held, so that it need not be typed again. */
export function inputsHtml({ fields }: Form, typed?: FormValues): Html[] {
  return fields.map((field, index) => {
    // After a refusal, focus would scroll the page away from its reason.
    const text = typed?.[field.name] ?? field.value ?? "";
    return html`<label>${field.label} <small>${field.hint}</small>
      ${inputHtml(field, text, typed ? html` data-typed` : index === 0 && html` autofocus`)}
    </label>`;
  });
}
