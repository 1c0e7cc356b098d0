// What a card says about the commits that a push would send.
import type { Push } from "../../calls/call.ts";
import type { Hold } from "../../holds/hold.ts";
import { shorten } from "../../text/shorten.ts";
import { visibleLine } from "../../text/visible.ts";
import { exactBox } from "../message/exact-text.ts";
import {
  code,
  counted,
  type Field,
  field,
  flatten,
  type Line,
  line,
  noteOf,
  phrase,
  quiet,
} from "../message/message.ts";

const LONGEST_ROW = 80;

/** An edit may have changed what is pushed, and git was read for the call as it was sent. */
const pushesOf = ({ workspace, edited }: Hold) =>
  edited ? [] : (workspace?.pushes ?? []);

function pinLine({ after, commit }: Push): Line {
  if (after)
    return line(
      phrase`⚠ It runs ${code(after)} first. What that adds is pushed too, and is not listed here.`,
    );
  return commit
    ? quiet(
        phrase`A yes is for commit ${code(commit.slice(0, 8))}, and no later one.`,
      )
    : line("⚠ The commits that it sends could not be listed.");
}

export function pushLines(hold: Hold): Line[] {
  return pushesOf(hold).flatMap((push) => {
    const { behind, count, after, branch = "" } = push;
    return flatten<Line>(
      behind !== undefined &&
        line(
          phrase`⚠ The remote's ${code(branch)} has ${counted(behind, "commit")} that this lacks, which forcing would delete.`,
        ),
      count === 0 && !after && line("It has no commits that the remote lacks."),
      pinLine(push),
    );
  });
}

function listBox(rows: string[], total: number): string {
  const more = total > rows.length ? [`… and ${total - rows.length} more`] : [];
  const shown = rows.map((row) => shorten(visibleLine(row), LONGEST_ROW));
  return exactBox([...shown, ...more].join("\n"));
}

export function pushFields(hold: Hold): Field[] {
  const pushes = pushesOf(hold);
  return pushes.flatMap(({ count, subjects = [], stat, branch, after }) => {
    if (!count) return [];
    const to = pushes.length > 1 && branch ? [`To ${branch}:`] : [];
    const list = listBox(
      [...to, ...subjects.map((one) => `• ${one}`)],
      count + to.length,
    );
    const commits = field("New commits", {
      box: list,
      note: noteOf(
        `${count}${after ? " so far" : ""}`,
        count > 1 && "newest first",
      ),
    });
    if (!stat?.files) return [commits];
    const { files, added, removed, largest } = stat;
    const rows = largest.map(
      (one) => `+${one.added} -${one.removed} ${one.path}`,
    );
    const changes = field("Files changed", {
      box: listBox(rows, files),
      note: `${counted(files, "file")}, +${added} -${removed}`,
    });
    return [commits, changes];
  });
}
