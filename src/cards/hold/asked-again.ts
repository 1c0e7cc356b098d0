// The warning on a call that was denied before, with what has changed since.

import { isDeepStrictEqual } from "node:util";
import type { Args } from "../../calls/call.ts";
import { byImportance } from "../../calls/preview.ts";
import type { HoldView } from "../../holds/view.ts";
import { diffText, editField } from "../diff/fields.ts";
import { fold } from "../diff/rows.ts";
import { startOf } from "../message/exact-text.ts";
import {
  counted,
  type Field,
  field,
  flatten,
  line,
  link,
  type Part,
  phrase,
  time,
} from "../message/message.ts";
import { argumentFields } from "./arguments.ts";
import { byPerson, withReason } from "./status-lines.ts";

// The call itself follows in full, so what changed can be brief.
const MOST_CHANGES = 4;
const LONGEST_DIFF = 400;

function changeOf(key: string, earlier: Args, view: HoldView): Field {
  const sides = [earlier, view.args];
  // A value is short if the card would show it as one field, beside its label.
  const [before, after] = sides.map((args) => {
    if (!Object.hasOwn(args, key)) return ["(not given)"];
    const value = args[key] ?? null;
    const [only, more] = argumentFields([[key, value]], view.hold, args);
    const isShort = only?.label === key && !only.box && !more;
    return isShort ? only.spans : undefined;
  });
  const label = /^[\w-]{1,60}$/.test(key) ? key : "Another argument";
  if (before && after)
    return field(label, {
      note: "changed",
      spans: phrase`${before} → ${after}`,
    });

  const [old = "", next = ""] = sides.map((args) =>
    Object.hasOwn(args, key) ? diffText(args[key] ?? null) : "",
  );
  if (!old && !next) return field(label, { spans: ["changed"] });
  const whole = editField(label, old, next);
  const { text } = fold(whole.box ?? "");
  const isLong = text.length > LONGEST_DIFF;
  const box = isLong ? `${startOf(text, LONGEST_DIFF)}…` : text;
  return {
    ...whole,
    note: `changed: ${whole.note}${isLong ? ", cut short" : ""}`,
    box,
    diff: box === whole.box ? whole.diff : { changed: [] },
  };
}

function changesSince(earlier: Args, view: HoldView): Part[] {
  const keys = byImportance({ ...earlier, ...view.args }, [])
    .map(([key]) => key)
    .filter((key) => !isDeepStrictEqual(earlier[key], view.args[key]));
  if (keys.length === 0) return [line("No argument has changed.")];
  const more = keys.length - MOST_CHANGES;
  return flatten<Part>(
    keys.slice(0, MOST_CHANGES).map((key) => changeOf(key, earlier, view)),
    more > 0 && line(`${counted(more, "more argument")} changed.`),
  );
}

const REFUSED = {
  denied: "was denied earlier",
  edited: "was approved earlier only with changes",
  undone: "had a decision undone earlier",
};

/** Who refused this call or one like it, with a link to that hold and what is different now. */
export function askedAgainLines(view: HoldView): Part[] {
  const { earlierDenial } = view.hold;
  if (!earlierDenial) return [];
  const { person, at, reason, hold: id, differs, how } = earlierDenial;
  const { url, args } = view.denied ?? {};
  const warning = [
    `⚠ ${differs ? "A similar" : "The same"} call ${REFUSED[how ?? "denied"]}`,
    phrase`${byPerson(person)}, ${time(at)}`,
    url && id && phrase` (${link(url, id)})`,
  ];
  return flatten<Part>(
    withReason(warning, reason),
    args && changesSince(args, view),
  );
}
