import { type Html, html } from "../html.ts";
import type { Visit } from "./elements.ts";

interface Choice {
  label: string;
  path: string;
  isCurrent: boolean;
}

/** Links to other views of the same page. */
export function choices(visit: Visit, name: string, all: Choice[]): Html {
  const links = all.map(
    ({ label, path, isCurrent }) =>
      html`<a href="${visit.base}${path}"${isCurrent && html` aria-current="page"`}>${label}</a>`,
  );
  return html`<nav class="views" aria-label="${name}">${links}</nav>`;
}
