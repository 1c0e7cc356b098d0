// Reads and extends the policy's `always` list, which holds the rules that "Always" has added.
import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import { maskText } from "../../calls/masking.ts";
import { EFFECTS } from "../../effects/effect.ts";
import type { Target } from "../../effects/targets/target.ts";
import type { Field } from "../../input/yaml-field.ts";
import { Refusal } from "../../refusal.ts";
import type { AlwaysRule } from "../policy.ts";

const KEYS = [
  "tool",
  "agent",
  "requester",
  "account",
  "project",
  "where",
  "tool_effects",
  "action",
  "effects",
  "target",
  "by",
] as const;
const HEADING =
  '# Added by "Always". Each is a grant with no end: delete one to be asked again.\nalways:\n';

const readValues = (field?: Field): Target =>
  Object.fromEntries(
    [...(field?.entries() ?? [])].map(([key, one]) => [key, one.text()]),
  );

const readEffects = (field?: Field) =>
  field
    ?.items()
    .map((one) => one.choice(EFFECTS))
    .sort() ?? [];

const spelled = (values: Target) =>
  Object.entries(values)
    .map(([key, value]) => `${key} ${value}`)
    .join(", ");

/** `git push (remote origin, branch main) by coder in /home/dev/shop` */
export function nameOfAlways(rule: Omit<AlwaysRule, "reason">): string {
  const { tool, agent, requester, account, project, command } = rule;
  const values = spelled({ ...rule.where, ...command?.target });
  const words = [
    command?.name ?? tool,
    values && `(${values})`,
    `by ${agent}`,
    requester && `for ${requester}`,
    account && `as ${account}`,
    project && `in ${project}`,
  ];
  return maskText(words.filter(Boolean).join(" "));
}

function readRule(field: Field): AlwaysRule {
  const keys = field.keys(KEYS);
  if (!keys.tool || !keys.agent) {
    throw field.refusal(
      "an item of always needs a tool and an agent. Press Always on a card to have one written, or put a rule of your own under policies.",
    );
  }
  const stray = !keys.action && (keys.target ?? keys.effects);
  if (stray)
    throw stray.refusal(
      `${stray.name} needs an action. Add one, or remove it.`,
    );
  const rule = {
    tool: keys.tool.text(),
    agent: keys.agent.text(),
    requester: keys.requester?.text(),
    account: keys.account?.text(),
    project: keys.project?.text(),
    where: readValues(keys.where),
    effects: readEffects(keys.tool_effects),
    command: keys.action && {
      name: keys.action.text(),
      effects: readEffects(keys.effects),
      target: readValues(keys.target),
    },
    by: keys.by?.text(),
  };
  const { file, line } = field;
  const why = `${rule.by ?? "a manager"} chose to always allow it`;
  const name = `always ${nameOfAlways(rule)}`;
  return { ...rule, reason: { file, line, rule: name, why, tested: [] } };
}

export const readAlways = (list?: Field) => list?.list().map(readRule) ?? [];

/** Any text but the plainest is quoted and escaped, so that an agent's words stay one value. */
function scalar(text: string): string {
  const isPlain =
    /^[\w/][\w./ -]*\*?(?<! )$/.test(text) && !/^null$/i.test(text);
  if (isPlain) return text;
  return JSON.stringify(text).replace(
    /[^ -~]/g,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function inline(value: string | string[] | Target): string {
  if (typeof value === "string") return scalar(value);
  if (Array.isArray(value)) return `[${value.map(scalar).join(", ")}]`;
  const pairs = Object.entries(value).map((pair) =>
    pair.map(scalar).join(": "),
  );
  return `{ ${pairs.join(", ")} }`;
}

/** The rules as items of a YAML list. */
export function textOfAlways(rules: Omit<AlwaysRule, "reason">[]): string {
  const items = rules.map(({ command, effects, ...rule }) => {
    const values: Partial<
      Record<(typeof KEYS)[number], string | string[] | Target>
    > = {
      ...rule,
      tool_effects: effects,
      action: command?.name,
      effects: command?.effects,
      target: command?.target,
    };
    const lines = KEYS.flatMap((key) => {
      const value = values[key];
      const isGiven =
        value !== undefined &&
        (typeof value === "string" || Object.keys(value).length > 0);
      return isGiven ? `${key}: ${inline(value)}` : [];
    });
    return `- ${lines.join("\n  ")}`;
  });
  return items.join("\n");
}

/** The policy's text with these items at the end of its `always` list. Nothing else in it changes. */
export function withAlways(text: string, items: string, file: string): string {
  const { contents } = parseDocument(text);
  const isKey = ({ key }: { key: unknown }) =>
    isScalar(key) && key.value === "always";
  const pair = isMap(contents) ? contents.items.find(isKey) : undefined;
  const list = pair?.value;
  const isEmpty = !list || (isScalar(list) && list.source === "");
  const isBlock = isSeq(list) && !list.flow;
  if (!isMap(contents) || contents.flow || !(isEmpty || isBlock)) {
    throw new Refusal(
      "conflict",
      `${file} is written with braces or brackets where the rule would go. Write the file, and its always list, with one item to a line.`,
    );
  }
  const columnOf = (at: number) =>
    text.slice(text.lastIndexOf("\n", at) + 1, at).replace("\ufeff", "").length;
  const margin = columnOf(contents.range[0]);
  const column = isBlock ? columnOf(list.range[0]) : margin + 2;
  const last = isBlock ? list.items.at(-1) : pair?.key;
  const end = last ? text.indexOf("\n", last.range[1] - 1) + 1 : 0;
  const at = end || (/^\.\.\.(?!\S)/m.exec(text)?.index ?? text.length);
  const indented = (lines: string, by: number) =>
    lines.replace(/^(?=.)/gm, " ".repeat(by));
  const added = [
    at === text.length && !text.endsWith("\n") ? "\n" : "",
    pair ? "" : `\n${indented(HEADING, margin)}`,
    `${indented(items, column)}\n`,
  ].join("");
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  return text.slice(0, at) + added.replaceAll("\n", ending) + text.slice(at);
}
