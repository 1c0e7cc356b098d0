import { formatted } from "../calls/display.ts";
import { type Edit, withoutEdits } from "../calls/edit.ts";
import { editablePaths } from "../holds/editable.ts";
import type { HoldView } from "../holds/view.ts";
import type { Json } from "../input/json.ts";
import { editField } from "./diff/fields.ts";
import {
  code,
  type Field,
  joined,
  type Line,
  line,
  quiet,
  type Span,
  untrusted,
} from "./message.ts";

const LONGEST_IN_A_LINE = 48;

const asText = (value: Json) =>
  typeof value === "string" ? value : JSON.stringify(value, null, 1);

/** Before and after, for each argument that its approver changed. */
export function editedLines({ hold, args }: HoldView): (Line | Field)[] {
  if (!hold.edited) return [];
  const { by, edits } = hold.edited;
  const original = withoutEdits(args, edits);
  function changeOf({ path, before, after }: Edit): Line | Field {
    const sides = [before, after].map((value) => JSON.stringify(value));
    if (
      sides.some(
        (side) => side.length > LONGEST_IN_A_LINE || side.includes("\\"),
      )
    )
      return editField(path, asText(before), asText(after));
    const [from = [], to = []] = [original, args].map((all, side): Span[] => {
      const reading =
        hold.display && formatted(hold.display, all, path.split("."));
      return [
        code(sides[side] ?? ""),
        ...(reading ? [" (", untrusted(reading), ")"] : []),
      ];
    });
    return line(code(path), ": ", ...from, " → ", ...to);
  }
  return [
    line(
      "Edited by ",
      untrusted(by.person),
      ". The approval covers only the edited call.",
    ),
    ...edits.map(changeOf),
  ];
}

export function editableLines({ hold, args }: HoldView): Line[] {
  const names = editablePaths(hold, args).map((path) => [code(path)]);
  return names.length > 0
    ? [quiet("Can be edited: ", ...joined(names, ", "))]
    : [];
}
