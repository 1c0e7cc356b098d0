import fc from "fast-check";
import { expect, test } from "vitest";
import { shippedCatalogue } from "../../src/effects/catalogue/shipped.ts";
import { shellQuoted } from "../../src/text/shell-quote.ts";
import { effectsIn, partsOf } from "./judged.ts";

const RUNS = { seed: 13, numRuns: 600 };

const examples = [
  ...new Set(
    [...shippedCatalogue().values()].flatMap((one) =>
      Object.keys(one.examples ?? {}),
    ),
  ),
];
/** Nothing can follow on the last line of a here-document. */
const example = fc.constantFrom(
  ...examples.filter((line) => !line.includes("\n")),
);
/** These leave the folder, the branch, the variables and the files as they were. */
const leavesNoTrace = example.filter(
  (line) => !/\b(cd|checkout|switch|export|set|exit|branch)\b|[>=]/.test(line),
);
const joint = fc.constantFrom("; ", " && ", " || ", "\n", " & ");

function expectKept(line, command) {
  const kept = effectsIn(command).filter((effect) => effect !== "read");
  expect(effectsIn(line), line).toEqual(expect.arrayContaining(kept));
}

test("adding a command after a line never removes an effect", () => {
  fc.assert(
    fc.property(example, joint, example, (first, between, second) => {
      expectKept(first + between + second, first);
    }),
    RUNS,
  );
});

test("nor does adding one before it", () => {
  fc.assert(
    fc.property(leavesNoTrace, joint, example, (first, between, second) => {
      expectKept(first + between + second, second);
    }),
    RUNS,
  );
});

const WRAPPINGS = [
  (line) => `( ${line} )`,
  (line) => `{ ${line}; } 2>&1`,
  (line) => `x=$( ${line} )`,
  (line) => `echo "$( ${line} )"`,
  (line) => `cat <( ${line} )`,
  (line) => `if true; then ${line}; fi`,
  (line) => `for i in 1; do ${line}; done`,
  (line) => `case a in a) ${line};; esac`,
  (line) => `eval ${shellQuoted(line)}`,
  (line) => `bash -c ${shellQuoted(line)}`,
  (line) => `env A=1 timeout 5 nice -n 1 sh -ec ${shellQuoted(line)}`,
  (line) => `trap ${shellQuoted(line)} EXIT`,
];

test("wrapping never hides an effect", () => {
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { maxLength: 3 });
  fc.assert(
    fc.property(example, wrappings, (command, wraps) => {
      const line = wraps.reduce((inner, wrap) => wrap(inner), command);
      expectKept(line, command);
    }),
    RUNS,
  );
});

const QUOTINGS = [
  (word) => word,
  (word) => `'${word}'`,
  (word) => `"${word}"`,
  (word) => `$'${word}'`,
  (word) => `\\${word}`,
  (word) => `${word[0]}''${word.slice(1)}`,
  (word) => `"$(echo ${word} | cat)"`.replace(/.*echo (-\S*).*/, "$1"),
];

test("quoting never changes an effect", () => {
  const plain = example.filter((line) => /^[\w.-]+( [\w./:@=-]+)*$/.test(line));
  const quotings = fc.infiniteStream(fc.constantFrom(...QUOTINGS));
  fc.assert(
    fc.property(plain, quotings, (command, quotes) => {
      const words = command.split(" ").map((one) => quotes.next().value(one));
      expect(effectsIn(words.join(" "))).toEqual(effectsIn(command));
    }),
    RUNS,
  );
});

test("any text has at least one effect, with words for each", () => {
  const signs = [
    ..."'\"`$(){}[]<>|&;*?\\\n=~#!-",
    "${",
    "<<",
    "$(",
    "{a,",
    "..",
  ];
  const words = [...new Set(examples.flatMap((line) => line.split(" ")))];
  const piece = fc.oneof(
    fc.constantFrom(...signs),
    fc.constantFrom(...words).map((word) => `${word} `),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const parts = partsOf(pieces.join(""));
      expect(parts).not.toEqual([]);
      for (const { effects, says } of parts) {
        expect(effects).not.toEqual([]);
        expect(effects.filter((effect) => !says[effect])).toEqual([]);
      }
    }),
    RUNS,
  );
});
