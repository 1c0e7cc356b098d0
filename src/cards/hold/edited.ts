// What a card says about edits: who made them, and before and after.

import type { Args } from "../../calls/call.ts";
import { type Amount, amountsIn, formatted } from "../../calls/display.ts";
import { type Edit, withEdits, withoutEdits } from "../../calls/edit.ts";
import type { HoldView } from "../../holds/view.ts";
import type { Json } from "../../input/json.ts";
import { diffText, editField } from "../diff/fields.ts";
import type { ShownCall } from "../edit/parse.ts";
import {
  code,
  counted,
  flatten,
  type Line,
  line,
  listed,
  type Part,
  type Phrase,
  phrase,
  untrusted,
} from "../message/message.ts";

const LONGEST_IN_A_LINE = 48;
const MOST_AMOUNTS_ON_A_CARD = 5;
const MOST_EDITS_IN_A_LINE = 3;

/** A value before or after an edit. `reading` is how the policy formats it, such as $90.00. */
type Side = { value: Json; reading?: string };

function sidePhrase(side?: Side): Phrase {
  if (!side) return "nothing";
  const exact = code(JSON.stringify(side.value));
  return side.reading ? phrase`${exact} (${untrusted(side.reading)})` : exact;
}

function changeLine(path: string, before?: Side, after?: Side): Line {
  return line(
    phrase`${code(path)}: ${sidePhrase(before)} → ${sidePhrase(after)}`,
  );
}

/**
 * Amounts that an edit changes indirectly, because they are in an edited list or their currency was
 * edited.
 */
function otherAmountLines({ args, display }: ShownCall, edits: Edit[]): Line[] {
  const byPath = (all: Args): Map<string, Amount> =>
    new Map(amountsIn(display, all).map((amount) => [amount.path, amount]));
  const [before, after] = [byPath(args), byPath(withEdits(args, edits))];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => !edits.some((edit) => edit.path === path))
    .filter((path) => before.get(path)?.reading !== after.get(path)?.reading)
    .map((path) => changeLine(path, before.get(path), after.get(path)));
}

/** Before and after, for everything that the edits change in the original call. */
export function changeLines(
  call: ShownCall,
  edits: Edit[],
  mostAmounts = Infinity,
): Part[] {
  const { args, display } = call;
  const edited = withEdits(args, edits);
  function changeOf({ path, before, after }: Edit): Part {
    const needsBox = [before, after]
      .map((value) => JSON.stringify(value))
      .some((side) => side.length > LONGEST_IN_A_LINE || side.includes("\\"));
    if (needsBox) return editField(path, diffText(before), diffText(after));
    const readingIn = (all: Args) =>
      display && formatted(display, all, path.split("."));
    return changeLine(
      path,
      { value: before, reading: readingIn(args) },
      { value: after, reading: readingIn(edited) },
    );
  }
  const amounts = otherAmountLines(call, edits);
  const left = amounts.length - mostAmounts;
  return flatten<Part>(
    edits.map(changeOf),
    amounts.slice(0, mostAmounts),
    left > 0 && line(`And ${counted(left, "more amount")}.`),
  );
}

/** The edits as part of one line, in which a long value is only named. */
export function editsPhrase({ hold, args }: HoldView): Phrase {
  if (!hold.edited) return undefined;
  const { by, edits } = hold.edited;
  const original = { args: withoutEdits(args, edits), display: hold.display };
  const changes = changeLines(original, edits, 0)
    .slice(0, edits.length)
    .map((part) => (part.kind === "line" ? part.spans : code(part.label)));
  return phrase`Edited by ${untrusted(by.person)}: ${listed(changes, MOST_EDITS_IN_A_LINE)}`;
}

/** Who edited the call, and what they changed. */
export function editedLines({ hold, args }: HoldView): Part[] {
  if (!hold.edited) return [];
  const { by, edits } = hold.edited;
  const original = { args: withoutEdits(args, edits), display: hold.display };
  return [
    line(
      phrase`Edited by ${untrusted(by.person)}. The approval covers only the edited call.`,
    ),
    ...changeLines(original, edits, MOST_AMOUNTS_ON_A_CARD),
  ];
}
