// Judges a tool call as a whole: a coding agent's own tools by the catalogue, and any other by its name and arguments.

import type { Call } from "../../calls/call.ts";
import { searchPattern, wordList } from "../../input/catalogue.ts";
import type { Json } from "../../input/json.ts";
import { sensitivityOfTool } from "../../secrets/names.ts";
import {
  type CallContext,
  contextOf,
  type EffectSettings,
} from "../context.ts";
import { type Effect, type Part, part } from "../effect.ts";
import { BUILT_IN, NO_CREDENTIALS, type Tool } from "./data.ts";
import { effectsOfName, onlyReads, wordsOf } from "./name.ts";
import { shown, USES, type Use } from "./uses.ts";

const BY_NAME: Partial<Record<Effect, string>> = {
  install: "Its name says that it brings in new code",
  share: "Its name says that it makes a change",
  ship: "Its name says that it reaches what others depend on",
  destroy: "Its name says that it deletes or ends something",
  unknown: "Its name does not say that it only reads",
};

const PATH_KEY =
  /(^| )(paths?|file|files|filename|attachments?|dir|directory|folder)$/;
const VERB_KEY = /^(http )?(method|action|operation|op)$/;
const KIND_KEY = /^(kind|resource( type| kind)?)$/;
const HOLDS_SQL = /(^| )(sql|query|queries|statements?|script|code)$/;
const SQL_RUNNERS = wordList("tools.sql-runners").words;
const STATEMENT = searchPattern("tools.sql-words", "i");

const textsIn = (value: Json | undefined): string[] =>
  [value].flat().filter((one) => typeof one === "string");

function ofBuiltIn(tool: Tool, { args }: Call, context: CallContext): Part[] {
  const parts = tool.effect ? [part(tool.effect)] : [];
  const uses = Object.entries(tool.args ?? {});
  const sought = uses.flatMap(([name, use]) =>
    use === "seeks" ? textsIn(args[name]) : [],
  );
  for (const [name, use] of uses) {
    const value = args[name] ?? "";
    if (value === "") continue;
    const texts = [value].flat();
    for (const text of texts) {
      const isText = typeof text === "string";
      parts.push(
        ...(isText ? USES[use](text, context, sought) : [part("unknown")]),
      );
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

/** Whether the tool's name says no more than that it runs SQL, and all the SQL that it is given only reads. */
function runsReadingSql({ connector, action, args }: Call) {
  const words = wordsOf(action);
  const server = wordsOf(connector);
  if (
    !words.every((word) => SQL_RUNNERS.includes(word) || server.includes(word))
  )
    return false;
  const given = Object.entries(args).filter(([key]) =>
    HOLDS_SQL.test(wordsOf(key).join(" ")),
  );
  // A tool that is only called `execute` may take `select x` for another language.
  const namesSql = [...words, ...given.flatMap(([key]) => wordsOf(key))].some(
    (word) => word === "sql" || word === "query",
  );
  const values = given.flatMap(([, value]) => value);
  const isReading = (value: Json) =>
    typeof value === "string" &&
    USES.sql(value).every(({ effects }) => effects.every(onlyReads));
  return namesSql && values.length > 0 && values.every(isReading);
}

function ofName({ connector, action, risk }: Call, named: Effect[]): Part[] {
  const effects: Effect[] =
    named.length > 0 ? named : [risk === "read" ? "read" : "unknown"];
  const parts = effects.map((effect) => part(effect, BY_NAME[effect]));
  const about = wordsOf(action).join("-").replace(NO_CREDENTIALS, "");
  if (sensitivityOfTool(connector, about)) {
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
function ofArguments(
  call: Call,
  isRead: boolean,
  context: CallContext,
  readsSql: boolean,
) {
  const name = wordsOf(call.action).join(" ");
  let hasSql = readsSql;
  const parts = Object.entries(call.args).flatMap(([spelled, value]) => {
    const key = wordsOf(spelled).join(" ");
    return textsIn(value).flatMap((text): Part[] => {
      if (VERB_KEY.test(key)) {
        const says = `Its ${key} is ${shown(text)}`;
        return effectsOfName(text).map((effect) => part(effect, says));
      }
      if (KIND_KEY.test(key) && /^secrets?\b/i.test(text))
        return [part("secret", `Its ${key} is ${shown(text)}`)];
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
  const readsSql = runsReadingSql(call);
  const named = ofName(
    call,
    readsSql ? ["read"] : effectsOfName(call.action, call.connector),
  );
  const isRead = named.every(({ effects }) => effects.every(onlyReads));
  return [...named, ...ofArguments(call, isRead, context, readsSql)];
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
