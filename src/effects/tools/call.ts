// Judges a tool call as a whole: a coding agent's own tools by the catalogue, and any other by its name and arguments.

import type { Call } from "../../calls/call.ts";
import { searchPattern } from "../../input/catalogue.ts";
import type { Json } from "../../input/json.ts";
import { sensitivityOfTool } from "../../secrets/names.ts";
import {
  type CallContext,
  contextOf,
  type EffectSettings,
} from "../context.ts";
import { type Effect, type Part, part } from "../effect.ts";
import { BUILT_IN, type Tool } from "./data.ts";
import { effectsOfName, onlyReads, wordsOf } from "./name.ts";
import { shown, USES, type Use } from "./uses.ts";

const BY_NAME: Partial<Record<Effect, string>> = {
  install: "Its name says that it brings in new code",
  share: "Its name says that it makes a change",
  ship: "Its name says that it reaches what others depend on",
  destroy: "Its name says that it deletes or ends something",
  unknown: "Its name does not say that it only reads",
};

const PATH_KEY = /(^| )(paths?|file|files|filename|dir|directory|folder)$/;
const VERB_KEY = /^(http )?(method|action|operation|op)$/;
const STATEMENT = searchPattern("tools.sql-words", "i");

const textsIn = (value: Json | undefined): string[] =>
  [value].flat().filter((one) => typeof one === "string");

function ofBuiltIn(tool: Tool, { args }: Call, context: CallContext): Part[] {
  const parts = tool.effect ? [part(tool.effect)] : [];
  for (const [name, use] of Object.entries(tool.args ?? {})) {
    const value = args[name] ?? "";
    if (value === "") continue;
    const texts = [value].flat();
    for (const text of texts) {
      const isText = typeof text === "string";
      parts.push(...(isText ? USES[use](text, context) : [part("unknown")]));
    }
    if (use === "shell" && texts.length > 1) parts.push(part("unknown"));
  }
  for (const [setting, effect] of Object.entries(tool.when ?? {})) {
    const [name = "", value] = setting.split("=");
    if (JSON.stringify(args[name])?.replaceAll('"', "") !== value) continue;
    parts.push(part(effect));
  }
  return parts.length > 0 ? parts : [part("unknown")];
}

function ofName({ connector, action, risk }: Call): Part[] {
  const named = effectsOfName(action, connector);
  const effects: Effect[] =
    named.length > 0 ? named : [risk === "read" ? "read" : "unknown"];
  const parts = effects.map((effect) => part(effect, BY_NAME[effect]));
  if (sensitivityOfTool(connector, action)) {
    parts.push(part("secret", "Its name says that it handles credentials"));
  }
  if (risk === "destructive") {
    parts.push(part("destroy", "It is declared destructive"));
  } else if (risk === "write" && effects.every(onlyReads)) {
    parts.push(part("share", "It is declared to make changes"));
  }
  return parts;
}

/** How a tool that is known only by its name is likely to use an argument. */
function likelyUse(key: string, text: string, name: string, isRead: boolean) {
  if (/^(sql|statements?)$/.test(key)) return "sql";
  if (/^(command|cmd)s?$/.test(key)) return "shell";
  if (/^(url|uri)s?$/.test(key)) return isRead ? "url" : undefined;
  if (key === "query" || key === "q") {
    const takesSql = /\b(query|sql)\b(?! doc)/.test(name);
    return takesSql && STATEMENT.test(text) ? "sql" : undefined;
  }
  if (!PATH_KEY.test(key) && !/^(source|destination)$/.test(key)) return;
  if (isRead) return /\b(search|grep)\b/.test(name) ? "searches" : "reads";
  return /\b(files?|directory)\b/.test(name) ? "writes" : "reads";
}

/** The effects of its arguments. These only ever add to the effects of its name. */
function ofArguments(call: Call, isRead: boolean, context: CallContext) {
  const name = wordsOf(call.action).join(" ");
  let hasSql = false;
  const parts = Object.entries(call.args).flatMap(([spelled, value]) => {
    const key = wordsOf(spelled).join(" ");
    return textsIn(value).flatMap((text): Part[] => {
      if (VERB_KEY.test(key)) {
        const says = `Its ${key} is ${shown(text)}`;
        return effectsOfName(text).map((effect) => part(effect, says));
      }
      const use: Use | undefined = likelyUse(key, text, name, isRead);
      hasSql ||= use === "sql";
      return use ? USES[use](text, context) : [];
    });
  });
  // A tool that is only called `query` could do anything, unless its SQL can be read.
  const isVague = /(^| )query$/.test(name) && call.risk !== "read";
  if (isVague && !hasSql) parts.push(part("unknown", BY_NAME.unknown));
  return parts;
}

function readParts(call: Call, context: CallContext): Part[] {
  const tools = BUILT_IN.get(call.connector.toLowerCase());
  if (tools) {
    const tool = tools.get(call.action.toLowerCase());
    if (tool) return ofBuiltIn(tool, call, context);
    return [part("unknown", "This tool is not in the catalogue")];
  }
  const named = ofName(call);
  const isRead = named.every(({ effects }) => effects.every(onlyReads));
  return [...named, ...ofArguments(call, isRead, context)];
}

/** The arguments that a call's effects can depend on. */
export function argumentsRead({ connector, action, args }: Call): string[] {
  const tools = BUILT_IN.get(connector.toLowerCase());
  if (!tools) return Object.keys(args);
  return Object.keys(tools.get(action.toLowerCase())?.args ?? {});
}

const cache = new WeakMap<Call, { settings: EffectSettings; parts: Part[] }>();

/** What a call does as a whole. Several rules ask about the same call, so the result is cached. */
export function partsOfCall(call: Call, settings: EffectSettings): Part[] {
  const earlier = cache.get(call);
  if (earlier?.settings === settings) return earlier.parts;
  const parts = readParts(call, contextOf(call, settings));
  cache.set(call, { settings, parts });
  return parts;
}
