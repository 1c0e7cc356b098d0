import { counted } from "../../../../src/cards/message/message.ts";
import type { Cause, TryReport } from "../../../../src/reports/try.ts";
import { shorten } from "../../../../src/text/shorten.ts";
import { columns, type Lines } from "../../../terminal/print.ts";

type Result = TryReport["result"];

const MAX_CAUSES = 15;
const MAX_SESSIONS = 10;

const number = (count: number) => count.toLocaleString("en");
/** Rounded down, so that 100% means all. */
const percent = (part: number, whole: number) =>
  `${(Math.floor((1000 * part) / whole) / 10).toFixed(1)}%`;

function summary(result: Result): Lines {
  const { calls, allowed, asked, blocked, sessions, grants } = result;
  const asks = sessions.map((one) => one.asked).sort((a, b) => a - b);
  const quiet = asks.filter((count) => count === 0).length;
  return [
    `${counted(calls, "call")} in ${counted(sessions.length, "session")}: ${number(allowed)} (${percent(allowed, calls)}) would run unasked, ${number(asked)} would be asked and ${number(blocked)} blocked.`,
    sessions.length > 1 &&
      `Asked in a session: ${asks[asks.length >> 1]} at the median and ${asks.at(-1)} at most. Never in ${counted(quiet, "session")}.`,
    grants &&
      `Of those asked, ${number(grants.made)} offered a grant, and each was taken. Of those unasked, ${number(grants.covered)} ran under one.`,
    grants &&
      `Unasked: ${percent(allowed - grants.covered, calls)} by policy, and ${percent(allowed, calls)} with grants.`,
  ];
}

const moreLine = (count: number, noun: string) =>
  count > 0 && `  ${counted(count, `more ${noun}`)}: add --all.`;

function totals(causes: Cause[]): string {
  const sums = new Map<string, number>();
  for (const { cause, count } of causes) {
    sums.set(cause, (sums.get(cause) ?? 0) + count);
  }
  return [...sums]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_CAUSES)
    .map(([cause, count]) => `${shorten(cause, 40)} ${number(count)}`)
    .join(", ");
}

const exampleLine = ({ call }: Cause["examples"][number]) =>
  `           ${shorten(call.replace(/\s+/g, " "), 100)}`;

function byCause({ causes }: Result, isAll: boolean): Lines {
  if (causes.length === 0) return [];
  const shown = isAll ? causes : causes.slice(0, MAX_CAUSES);
  const heads = columns(
    shown.map(({ count, verdict, cause, what, place }) => [
      number(count).padStart(7),
      verdict,
      shorten(cause, 40),
      what,
      place,
    ]),
  );
  const lines = shown.map(({ examples }, index) => [
    heads[index],
    examples.slice(0, isAll ? undefined : 1).map(exampleLine),
  ]);
  const more = moreLine(causes.length - shown.length, "cause");
  return ["", `By cause: ${totals(causes)}`, lines, more];
}

function bySession({ sessions }: Result, isAll: boolean): Lines {
  const shown = isAll ? sessions : sessions.slice(0, MAX_SESSIONS);
  const row = (counts: string[], ...names: string[]) => [
    ...counts.map((cell) => cell.padStart(7)),
    ...names,
  ];
  const rows = shown.map(({ calls, asked, blocked, session, project = "" }) =>
    row([calls, asked, blocked].map(number), session, project),
  );
  const heading = row(["calls", "asked", "blocked"], "session", "project");
  const more = moreLine(sessions.length - shown.length, "session");
  return ["", "By session", columns([heading, ...rows]), more];
}

export function reportLines(result: Result, isAll = false): Lines {
  return [summary(result), byCause(result, isAll), bySession(result, isAll)];
}
