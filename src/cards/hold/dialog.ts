// What a coding agent's own dialog says about a held call. The agent shows the call itself.
import type { HoldView } from "../../holds/view.ts";
import { visibleLine } from "../../text/visible.ts";
import { plainText } from "../message/plain-text.ts";
import { cardOf } from "./card.ts";

export function dialogText(view: HoldView, now: number): string {
  const { ruling, workspace } = view.hold;
  const { description, why } = ruling.reason;
  const scripts = workspace?.scripts?.map(({ name }) => name).join(", ");
  const warnings = plainText(cardOf(view, now).head, now)
    .split("\n")
    .filter((line) => line.startsWith("⚠"));
  return [
    visibleLine(description ?? why),
    ...warnings,
    workspace?.sandboxed && "A yes runs it outside the sandbox.",
    scripts && `It runs ${visibleLine(scripts)}, which its card shows.`,
    `Its card: ${view.url}`,
  ]
    .filter(Boolean)
    .join("\n");
}
