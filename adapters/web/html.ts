import escapeHtml from "escape-html";

/** Trusted markup. Only the `html` tag creates it, and every plain string is escaped. */
class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type { Html };
export type Content = Html | string | number | false | undefined | Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (content === undefined || content === false) return "";
  return escapeHtml(String(content));
}

export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(String.raw({ raw: parts }, ...values.map(markupOf)));
}
