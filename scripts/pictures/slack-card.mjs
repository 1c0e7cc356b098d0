// Draws Block Kit as HTML, roughly as Slack lays it out. Only what the product posts is covered.
import escapeHtml from "escape-html";

const STYLE = `
  body { margin: 0; font: 15px/1.47 Lato, "Liberation Sans", sans-serif; color: #1d1c1d; background: #fff }
  main { display: flex; gap: 10px; width: 620px; padding: 18px 22px; border: 1px solid #ddd }
  main > div { flex: 1; display: grid; gap: 8px }
  .icon { flex: none; width: 36px; height: 36px }
  .from { margin-bottom: -6px }
  .from small { padding: 1px 3px; border-radius: 2px; background: #e8e8e8; color: #616061; font-size: 10px }
  code, pre { font: 12px/1.5 Menlo, "Liberation Mono", monospace; border: 1px solid #ddd; background: #f6f6f6 }
  code { padding: 2px 3px 1px; border-radius: 3px; color: #c01343 }
  b code { font-weight: bold }
  pre { margin: 4px 0; padding: 8px; border-radius: 4px; white-space: pre-wrap }
  a { color: #1264a3 }
  .user { padding: 0 2px; border-radius: 3px; background: #e8f5fa; color: #1264a3 }
  .actions + div { margin-top: 10px }
  .rich_text { white-space: pre-wrap }
  .context { color: #616061; font-size: 13px }
  button { height: 28px; margin-right: 8px; padding: 0 12px; border: 1px solid #bbb; border-radius: 4px; background: #fff; font: bold 13px Lato, "Liberation Sans", sans-serif }
  .primary, .danger { border-color: transparent; color: #fff; background: #007a5a }
  .danger { background: #e01e5a }
`;

const tag = (name, inner, className = "") =>
  `<${name} class="${className}">${inner}</${name}>`;

function date(seconds) {
  const when = new Date(seconds * 1000);
  const isToday = when.toDateString() === new Date().toDateString();
  const time = when.toLocaleTimeString("en-US", { timeStyle: "short" });
  return `${isToday ? "today" : "tomorrow"} at ${time}`;
}

/** `messages` has the blocks of each message, and `names` each member id's name. */
export function slackCardHtml(messages, names, icon) {
  const user = (id) => tag("span", `@${names[id]}`, "user");

  function inline({ type, text, style = {}, user_id, timestamp }) {
    if (type === "user") return user(user_id);
    if (type === "date") return date(timestamp);
    const wrappers = [
      type === "link" && "a",
      style.code && "code",
      style.italic && "i",
      style.bold && "b",
    ];
    return wrappers
      .filter(Boolean)
      .reduce((inner, name) => tag(name, inner), escapeHtml(text));
  }

  const richPart = ({ type, elements }) =>
    tag(
      type === "rich_text_preformatted" ? "pre" : "div",
      elements.map(inline).join(""),
    );

  const mrkdwn = ({ text }) =>
    text
      .replace(/<!date\^(\d+)[^>]*>/g, (_, seconds) => date(seconds))
      .replace(/<@(\w+)>/g, (_, id) => user(id));

  const button = ({ text, style }) =>
    tag("button", escapeHtml(text.text), style);

  function block({ type, elements }) {
    const draw = { rich_text: richPart, context: mrkdwn, actions: button }[
      type
    ];
    if (!draw) throw new Error(`There is no drawing for a ${type} block.`);
    return tag("div", elements.map(draw).join(""), type);
  }

  const from = tag("div", "<b>Decision Desk</b> <small>APP</small>", "from");
  const message = tag("div", from + messages.flat().map(block).join(""));
  return `<!doctype html><style>${STYLE}</style><main>${tag("span", icon, "icon")}${message}</main>`;
}
