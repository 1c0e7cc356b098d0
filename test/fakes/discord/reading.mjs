// Reads a payload as a person would see it, and notes what Discord would make live in it.
import { COMPONENTS_V2 } from "./guild.mjs";
import { embedTexts, flatten } from "./limits.mjs";

const LITERAL =
  /\\([^\p{L}\p{N}\s])|```(?:[\w+-]*\n)?([\s\S]+?)\n?```|``(.+?)``|`([^`]+)`/gu;

/** Takes off fences and escapes. `live` is what lies outside them, where markup works. */
function unmark(source) {
  const inside = (_, ...groups) => groups.slice(0, 4).find(Boolean);
  return {
    shown: source.replace(LITERAL, inside),
    live: source.replace(LITERAL, " "),
  };
}

/** Errs towards a ping: a mention in a fence counts, if `allowed_mentions` lets it. */
function pingsIn(source, allowed) {
  const { parse, users, roles } = allowed ?? {
    parse: ["users", "roles", "everyone"],
  };
  const pings = [];
  for (const [, role, id] of source.matchAll(/<@(?:!|(&))?(\d+)>/g)) {
    const [kind, listed] = role ? ["roles", roles] : ["users", users];
    if (parse?.includes(kind) || listed?.includes(id)) pings.push(id);
  }
  if (parse?.includes("everyone")) {
    for (const [, who] of source.matchAll(/@(everyone|here)/g)) pings.push(who);
  }
  return [...new Set(pings)];
}

function inputOf(element, label) {
  return {
    id: element.custom_id,
    label: label ?? element.label,
    required: element.required ?? true,
    initial: element.value,
    maxLength: element.max_length ?? 4000,
    labelled: label !== undefined,
  };
}

export function read(payload) {
  const components = flatten(payload.components);
  const lines = [];
  const links = new Set();
  const controls = [];
  const inputs = [];
  const add = (source) => {
    const { shown, live } = unmark(source);
    lines.push(shown);
    for (const [url] of live.matchAll(/https?:\/\/[^\s)>]+/g)) links.add(url);
  };
  if (payload.content) add(payload.content);
  for (const text of (payload.embeds ?? []).flatMap(embedTexts)) add(text);
  for (const [index, element] of components.entries()) {
    if (element.type === 10) add(element.content);
    if (element.url) links.add(element.url);
    if (element.type === 2 && !element.disabled) {
      const offset = lines.join("\n").length;
      controls.push({ label: element.label, offset, element });
    }
    if (element.type === 4) {
      const parent = components[index - 1];
      inputs.push(inputOf(element, parent.component && parent.label));
      lines.push(inputs.at(-1).label);
    }
  }
  const pinging = [payload, ...components].map((one) => one.content ?? "");
  return {
    text: lines.join("\n"),
    notification: payload.content ?? "",
    buttons: controls.map(({ label }) => label),
    controls,
    inputs,
    pings: pingsIn(pinging.join("\n"), payload.allowed_mentions),
    links: [...links],
    raw: payload,
  };
}

/** With Components V2 a file shows only through a component that names it. */
export function shownFiles({ payload, files }) {
  if (!(payload.flags & COMPONENTS_V2)) return files;
  const urls = flatten(payload.components).map(({ file }) => file?.url);
  return files.filter(({ name }) => urls.includes(`attachment://${name}`));
}
