import { type Content, type Html, html } from "../html.ts";

export const figure = (count: number) => count.toLocaleString("en-US");

/** The first cell of a row names it. On a phone the others wrap under it, each with its column's name. */
export function table(
  name: string,
  columns: string[],
  rows: Content[][],
): Html {
  const rowHtml = ([first, ...rest]: Content[]) =>
    html`<tr data-row><th scope="row">${first}</th>${rest.map(
      (cell, index) =>
        html`<td data-label="${columns[index + 1]}">${cell}</td>`,
    )}</tr>`;
  return html`<table class="figures" aria-label="${name}">
    <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
    <tbody>${rows.map(rowHtml)}</tbody>
  </table>`;
}
