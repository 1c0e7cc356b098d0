import { expect, test } from "vitest";
import { readCommand } from "../../../adapters/chat/command.ts";

test.each([
  "pause --agent support --for 1h",
  "  Pause —agent “support”\u00a0–For=1h\n",
  "pause --for 1h --agent `support`",
])("%j is the same pause", (text) => {
  expect(readCommand(text)).toEqual({
    name: "pause",
    options: { agent: "support", for: "1h" },
  });
});

test.each([
  "pause support",
  "pause --agent",
  "pause --agent a --agent b",
  "resume support",
  "resume --block",
])(
  "%j is refused with the right form, and not taken for a wider command",
  (text) => {
    expect(() => readCommand(text)).toThrow(
      /Write it as \/desk (pause|resume) \[--agent NAME]/,
    );
  },
);
