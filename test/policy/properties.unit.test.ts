import fc from "fast-check";
import { expect, it } from "vitest";
import { compileRegex } from "../../src/policy/match/regex.ts";
import { folded, Glob } from "../../src/text/glob.ts";
import { allowIf, blockIf } from "./rules.ts";

const check = (property) => fc.assert(property, { seed: 3, numRuns: 1500 });
const oneOf = fc.constantFrom;
const madeOf = (units, maxLength = 12) =>
  fc.string({ unit: oneOf(...units), maxLength });

it("a stranger in any recipient field ends an allow", () => {
  const allow = allowIf({ arg: "to", match: "*@example.com" });
  const colleagues = fc.array(
    fc.stringMatching(/^[a-z]{1,8}$/).map((name) => `${name}@example.com`),
    { minLength: 1, maxLength: 3 },
  );
  const stranger = oneOf(
    "x@other.test",
    "X <x@other.test>",
    '"a@example.com" <x@other.test>',
    "x@other.test (a@example.com)",
    "a@example.com.other.test",
  );
  const joint = oneOf(undefined, ",", ", ", ";", " ", "\n", "\r\n ", "\t", "");
  check(
    fc.property(
      fc.record({ to: colleagues, cc: colleagues, bcc: colleagues }),
      oneOf("to", "cc", "bcc"),
      fc.tuple(stranger, fc.nat(3), joint),
      (args, field, [added, at, by]) => {
        expect(allow(args)).toBe("allow");
        const list = args[field].toSpliced(at, 0, added);
        const value = by === undefined ? list : list.join(by);
        expect(allow({ ...args, [field]: value })).toBe("ask");
      },
    ),
  );
});

it("another command, however it is nested, ends an allow and trips a block", () => {
  const allow = allowIf({ arg: "command", match: ["git *", "ls*"] });
  const block = blockIf({ arg: "command", match: "rm *" });
  const forms = [
    ...[";", "&&", "||", "|", "|&", "&", "\n"].flatMap((joint) => [
      (good, other) => `${good} ${joint} ${other}`,
      (good, other) => `${other} ${joint} ${good}`,
    ]),
    (good, other) => `${good} $( ${other} )`,
    (good, other) => `${good} "a$( ${other} )"`,
    (good, other) => `${good} <( ${other} )`,
    (good, other) => `${good} $\{x:-$( ${other} )}`,
    (good, other) => `${good} <<< "$( ${other} )"`,
    (good, other) => `( ${other} ) && ${good}`,
    (good, other) => `{ ${good}; ${other}; }`,
    (good, other) => `if ${good}; then ${other}; fi`,
    (good, other) => `while ${other}; do ${good}; done`,
    (good, other) => `case a in a) ${good};; *) ${other};; esac`,
  ];
  const step = fc.tuple(oneOf(...forms), oneOf("git status", "ls -l 'a b'"));
  check(
    fc.property(fc.array(step, { minLength: 1, maxLength: 4 }), (steps) => {
      const around = (inner) => ({
        command: steps.reduce((text, [form, good]) => form(good, text), inner),
      });
      expect(allow(around("ls"))).toBe("allow");
      expect(allow(around("rm -rf x"))).toBe("ask");
      expect(block(around("rm -rf x"))).toBe("block");
    }),
  );
});

it("no argument makes the evaluator throw", () => {
  const conditions = [
    ...["addresses", "url", "path", "shell", "text"].map((as) => ({
      arg: "a",
      match: ["*a*", "/a$/"],
      as,
    })),
    { arg: "a.to", match: "*@example.com" },
    { arg: "a.length", gt: 1 },
    { arg: "a.constructor.name", match: "Object" },
  ];
  const judges = conditions.flatMap((one) => [
    allowIf(one),
    blockIf(one),
    blockIf({ ...one, negate: true }),
  ]);
  const awkward = madeOf(
    [
      ..."a@ ,;:/\\'\"`$(){}[]<>|&*%#=.\n\0\ud800",
      "https://",
      "sh -c ",
      "sudo ",
    ],
    30,
  );
  const value = fc.oneof(awkward, fc.jsonValue(), fc.record({ to: awkward }));
  check(
    fc.property(value, (a) => {
      for (const judge of judges) {
        expect(["allow", "ask", "block"]).toContain(judge({ a }));
      }
    }),
  );
});

it("the glob matcher agrees with a plain recursive one", () => {
  const fits = (pattern, text) => {
    if (pattern === "") return text === "";
    if (pattern[0] !== "*") {
      return pattern[0] === text[0] && fits(pattern.slice(1), text.slice(1));
    }
    return (
      fits(pattern.slice(1), text) ||
      (text !== "" && fits(pattern, text.slice(1)))
    );
  };
  const property = fc.property(
    madeOf([..."aaAb***./?"], 6),
    madeOf([..."aaaAb./*"], 7),
    (pattern, text) =>
      new Glob(pattern).fits(folded(text)) ===
      fits(pattern.toLowerCase(), text.toLowerCase()),
  );
  expect(fc.check(property, { seed: 3, numRuns: 50_000 }).failed).toBe(false);
});

it("a regex means what it does in JavaScript", () => {
  const atoms = [
    "a",
    "B+",
    ".",
    "\\s",
    "\\S*",
    "[^\\s]",
    "[\\w-]",
    "\\b",
    "^",
    "$",
    "|",
    "\\.",
  ];
  const text = madeOf([..."aAb-. \n\r\v\u00a0\u2028é"], 5);
  check(
    fc.property(
      madeOf(atoms, 4),
      oneOf("", "s"),
      text,
      (source, flags, one) => {
        const expected = new RegExp(source, `i${flags}`).test(one);
        expect(compileRegex(source, flags)(one)).toBe(expected);
      },
    ),
  );
});
