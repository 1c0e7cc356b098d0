// Plots as SVG. Widths are percentages and there is no viewBox, so a plot fits any screen and its text keeps its size.
import { type Content, type Html, html } from "../../html.ts";
import { figure, table } from "../table.ts";

const HEIGHT = 140;
const ROOM_FOR_LABELS = 24;
const MAX_LABELS = 6;

interface Plot {
  title: string;
  /** What the plot shows, in a sentence. */
  summary: string;
  /** What a column stands for, such as Day. */
  axisName: string;
  /** The series are stacked from the bottom. */
  series: { name: string; cssClass: string }[];
  /** A value for each series. Undefined means unknown, which differs from 0. */
  columns: { label: string; values: (number | undefined)[] }[];
  isPercent?: boolean;
}

type Column = Plot["columns"][number];

const percent = (share: number) => `${(share * 100).toFixed(2)}%`;
const sum = (values: Column["values"]) =>
  values.reduce((total: number, value = 0) => total + value, 0);
const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

/** The top of the scale: a round, even number that is at least `most`. */
export function topOf(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  const tops = [1, 2, 3, 4, 6, 8, 10].map((step) => step * unit);
  return tops.find((top) => top >= most && top % 2 === 0) ?? most;
}

function valueText({ isPercent }: Plot, value: number | undefined): string {
  if (value === undefined) return "–";
  return isPercent ? `${value}%` : figure(value);
}

function gridLine(plot: Plot, top: number, share: number): Html {
  const y = HEIGHT * (1 - share);
  const label = compact.format(top * share) + (plot.isPercent ? "%" : "");
  return html`<line x1="0" x2="100%" y1="${y}" y2="${y}"/><text x="-6" y="${y + 4}" text-anchor="end">${label}</text>`;
}

function columnSvg(plot: Plot, top: number, column: Column, at: number): Html {
  const { series, columns } = plot;
  const { label, values } = column;
  const slot = 1 / columns.length;
  const bars = series.map(({ cssClass }, index) => {
    const value = values[index];
    if (!value) return undefined;
    const y = HEIGHT * (1 - sum(values.slice(0, index + 1)) / top);
    const height = Math.max((HEIGHT * value) / top, 1);
    return html`<rect class="${cssClass}" x="${percent((at + 0.14) * slot)}" width="${percent(0.72 * slot)}" y="${y.toFixed(1)}" height="${height.toFixed(1)}"/>`;
  });
  const tooltip = series.map(
    ({ name }, index) => `${name}: ${valueText(plot, values[index])}`,
  );
  const every = Math.ceil(columns.length / MAX_LABELS);
  const isLabelled = (columns.length - 1 - at) % every === 0;
  return html`<g><title>${[label, ...tooltip].join("\n")}</title>${bars}</g>
    ${isLabelled && html`<text x="${percent((at + 0.5) * slot)}" y="${HEIGHT + 18}" text-anchor="middle">${label}</text>`}`;
}

function legend({ series }: Plot): Content {
  if (series.length < 2) return undefined;
  return html`<p class="legend">${series.map(({ name, cssClass }) => html`<span class="verdict ${cssClass}">${name}</span>`)}</p>`;
}

/** The picture, and the same numbers as a table for those who cannot see it. */
export function plotHtml(plot: Plot): Html {
  const { title, summary, axisName, series, columns } = plot;
  const most = Math.max(...columns.map(({ values }) => sum(values)));
  const top = plot.isPercent ? 100 : topOf(most);
  const rows = columns.map(({ label, values }) => [
    label,
    ...values.map((value) => valueText(plot, value)),
  ]);
  return html`<section class="panel part">
    <h2>${title}</h2>
    <p class="quiet">${summary}</p>
    <div class="plot">
      <svg role="img" aria-label="${title}. ${summary}" width="100%" height="${HEIGHT + ROOM_FOR_LABELS}">
        ${[0, 0.5, 1].map((share) => gridLine(plot, top, share))}
        ${columns.map((column, at) => columnSvg(plot, top, column, at))}
      </svg>
    </div>
    ${legend(plot)}
    <details>
      <summary class="quiet">As a table</summary>
      ${table(title, [axisName, ...series.map(({ name }) => name)], rows)}
    </details>
  </section>`;
}

/** A horizontal bar. Screen readers skip it, since its number is written beside it. */
export function barSvg(share: number, cssClass: string): Html {
  return html`<svg class="gauge" aria-hidden="true" width="100%" height="6"><rect class="track" width="100%" height="6" rx="3"/><rect class="${cssClass}" width="${percent(Math.min(share, 1))}" height="6" rx="3"/></svg>`;
}
