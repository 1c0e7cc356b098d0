// What a card says about a command that a yes would let out of the sandbox.
import type { Hold } from "../../holds/hold.ts";
import { shorten } from "../../text/shorten.ts";
import { visibleLine } from "../../text/visible.ts";
import { type Field, type Line, line, quiet } from "../message/message.ts";
import { textField } from "./arguments.ts";

const MAX_NAME = 80;

/** A command that asks to leave the sandbox says so in its reason. */
export function sandboxLine({ workspace }: Hold): Line | undefined {
  if (workspace?.sandboxed === false)
    return line(
      "⚠ A yes runs it with no sandbox, so it could change the desk too.",
    );
  if (!workspace?.sandboxed) return undefined;
  return quiet("A yes runs it outside the sandbox, with your credentials.");
}

export function scriptFields({ workspace }: Hold): Field[] {
  return (workspace?.scripts ?? []).map(({ name, text }) =>
    text === undefined
      ? textField("Runs", visibleLine(name), "its text cannot be shown")
      : textField(`Runs ${shorten(visibleLine(name), MAX_NAME)}`, text),
  );
}
