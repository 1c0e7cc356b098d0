import { counted } from "../message/message.ts";

const CONTEXT = 2;

/** Removes the unchanged lines that are not near a change, and counts the characters removed. */
export function fold(diff: string): { text: string; missing: number } {
  let missing = 0;
  const text = diff.replace(/(?:^ .*(?:\n|$))+/gm, (run, at: number) => {
    const lines = run.split(/(?<=\n)/);
    const from = at === 0 ? 0 : CONTEXT;
    const to = lines.length - (run.endsWith("\n") ? CONTEXT : 0);
    if (to - from < 2) return run;
    const gap = `@@ ${counted(to - from, "unchanged line")} not shown @@`;
    const left = lines.splice(
      from,
      to - from,
      run.endsWith("\n") ? `${gap}\n` : gap,
    );
    missing += left.join("").length;
    return lines.join("");
  });
  return { text, missing };
}
