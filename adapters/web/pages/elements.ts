// The links, forms, dialogs and notices that pages are built from.
import type {
  Form,
  FormField,
  FormValues,
} from "../../../src/cards/message/form.ts";
import type { Tone } from "../../../src/cards/message/message.ts";
import type { Pause } from "../../../src/holds/pauses.ts";
import type { Person } from "../../../src/team/team.ts";
import { type Content, type Html, html } from "../html.ts";
import type { Params } from "../paths.ts";

/** What a page needs to know about the request that it answers. */
export interface Visit {
  /** The start of every link: the path of DESK_URL, if it has one, and the session's private path. */
  base: string;
  csrf: string;
  now: number;
  viewer?: Viewer;
  /** The browser may have a session, so the page's script should look for its private path. */
  mayHaveSession?: boolean;
  /** The page follows a press, so it ignores taps for a moment in case its buttons have moved. */
  followsPress?: boolean;
  /** The requested path, which decides the current tab. */
  path?: string;
  /** Where the script reloads the page from, if not from its own address. */
  address?: string;
  /** Hidden fields for every form, which say where on the desk to return to. */
  returnFields?: Params;
  /** The page to return to after Pause, Resume or Revoke. */
  here?: string;
  /** What the last press did, if it left no receipt with an Undo. */
  confirmation?: Content;
  /** The pauses in force. */
  pauses?: Pause[];
}

export interface Viewer {
  name: string;
  timezone: string;
  isManager: boolean;
  cover?: string;
  away?: Person["away"];
  /** How many items are on their desk. */
  waiting: number;
  /** The agents that they may pause. */
  agents: string[];
}

/** The kinds of change that `/live` announces. */
export type Topic = "desk" | "calls" | "pauses" | "grants" | "limits";

/** The attributes of an element that the script keeps up to date. It must be drawn even when empty. */
export function live(id: string, ...topics: Topic[]): Html {
  return html`id="${id}" data-live="${topics.join(" ")}"`;
}

export function hiddenFields(visit: Visit, fields: Params = {}): Content {
  const all = {
    _csrf: visit.csrf,
    viewer: visit.viewer?.name,
    ...visit.returnFields,
    ...fields,
  };
  return Object.entries(all).map(
    ([name, value]) =>
      value !== undefined &&
      html`<input type="hidden" name="${name}" value="${value}">`,
  );
}

export function form(
  visit: Visit,
  path: string,
  fields: Params,
  content: Content,
): Html {
  return html`<form method="post" action="${visit.base}${path}">${hiddenFields(visit, fields)}${content}</form>`;
}

export function link(
  visit: Visit,
  path: string,
  label: Content,
  style?: string,
) {
  return html`<a${style && html` class="${style}"`} href="${visit.base}${path}">${label}</a>`;
}

export function linkButton(
  visit: Visit,
  path: string,
  label: string,
  style = "",
) {
  return link(visit, path, label, `button ${style}`.trim());
}

/** A link in a `<nav class="views">`, which leads to another view of the same page. */
export function viewLink(
  visit: Visit,
  path: string,
  label: string,
  isCurrent: boolean,
) {
  return html`<a href="${visit.base}${path}"${isCurrent && html` aria-current="page"`}>${label}</a>`;
}

/** Links to the pages before and after this one, if there are any. `place` says which this is. */
export function pageLinks(
  visit: Visit,
  {
    previous,
    next,
    place,
  }: { previous: string | false; next: string | false; place: string },
): Content {
  if (!previous && !next) return undefined;
  const turn = (label: string, rel: string, path: string) =>
    html`<a class="button" rel="${rel}" href="${visit.base}${path}">${label}</a>`;
  return html`<nav class="buttons pages" aria-label="Pages">
    ${previous && turn("Previous", "prev", previous)}
    <span class="quiet">${place}</span>
    ${next && turn("Next", "next", next)}
  </nav>`;
}

export type Option = [value: string, label: string];

/** A selected value that is not among the known ones is added, so that the form sends it again. */
export function selectOptions(known: Option[], selected = ""): Html[] {
  const isKnown = known.some(([value]) => value === selected);
  return (isKnown ? known : [...known, [selected, selected]]).map(
    ([value, label]) =>
      html`<option value="${value}"${value === selected && html` selected`}>${label}</option>`,
  );
}

export const mainButton = (label: string) =>
  html`<button class="filled">${label}</button>`;

/** The attribute that lets a key press a control. */
export const shortcut = (key?: string) => key && html` data-key="${key}"`;

interface Dialog {
  id: string;
  /** The label, CSS classes and shortcut key of the button that opens it. */
  label: string;
  style?: string;
  key?: string;
  title: string;
  content: Content;
  buttons: Content;
  /** Wraps the content in a form of its own. Without it, the dialog belongs to the form around it. */
  wrap?(content: Html): Html;
}

/** A button and the dialog that it opens. It is a popover, so it works without scripts. */
export function dialog(parts: Dialog): Html {
  const { id, label, style, key, title, wrap } = parts;
  const body = html`<div class="fields">
    <h2>${title}</h2>
    ${parts.content}
    <div class="buttons">
      ${parts.buttons}
      <button type="button" class="plain" popovertarget="${id}" popovertargetaction="hide">Cancel</button>
    </div>
  </div>`;
  return html`
    <button type="button" class="${style}" popovertarget="${id}"${shortcut(key)}>${label}</button>
    <div class="panel" popover id="${id}" role="dialog" aria-label="${title}">${wrap?.(body) ?? body}</div>`;
}

const MOST_TEXTAREA_ROWS = 14;

function inputHtml(field: FormField, text: string, attributes: Content): Html {
  const { name, longest, isRequired } = field;
  const common = html`name="${name}" maxlength="${longest}"${isRequired && html` required`}${attributes}`;
  if (!field.hasLines)
    return html`<input ${common} value="${text}" autocomplete="off">`;
  const rows = Math.min(text.split("\n").length + 1, MOST_TEXTAREA_ROWS);
  // Browsers drop a textarea's first line break, so add one to keep the text intact.
  return html`<textarea ${common} rows="${rows}">${`\n${text}`}</textarea>`;
}

/** A form's fields. `refused` holds the values of a refused form, so that they need not be typed again. */
export function inputsHtml({ fields }: Form, refused?: FormValues): Html[] {
  return fields.map((field, index) => {
    const text = refused?.[field.name] ?? field.value ?? "";
    // After a refusal, autofocus would scroll the page away from the reason for it.
    const autofocus = index === 0 && html` autofocus`;
    return html`<label>${field.label} <small>${field.hint}</small>
      ${inputHtml(field, text, refused ? html` data-typed` : autofocus)}
    </label>`;
  });
}

export function notice(tone: Tone, words: Content, action?: Content): Html {
  const role = tone === "bad" ? "alert" : "status";
  return html`<div class="notice ${tone}" role="${role}"><p>${words}</p>${action}</div>`;
}

/** Shows the commands that a message has between backticks as code. */
export function withCommands(message: string): Content {
  return message
    .split(/`((?:\/?desk|npm)\b[^`]*)`/)
    .map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}
