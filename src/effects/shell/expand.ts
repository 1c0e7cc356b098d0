// Turns the words of a command into the values that the shell would make of them.
import micromatch from "micromatch";
import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type ProcessSubstitutionPart,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { isCredentialName } from "../../secrets/names.ts";
import type { Line } from "../step.ts";
import {
  ANYTHING,
  GAP,
  isKnown,
  joined,
  madeFrom,
  SOME_NAME,
  type Value,
} from "../value.ts";
import { FIRST_PATH } from "../variables.ts";
import { either, type State } from "./state.ts";

const A_NUMBER =
  /^(?:[$?#]|RANDOM|SECONDS|E?UID|PPID|BASHPID|LINENO|PIPESTATUS|EPOCHSECONDS)$/;
const RANGE = /^\{-?\d+\.\.-?\d+(?:\.\.\d+)?\}$/;
const PLAIN_BRACES =
  /^(?!.*\.\.[^/])(?:\{[^{}$`"'\\]*){1,2}(?:\}[^{}$`"'\\]*){1,2}$/s;
const MAX_WORDS = 256;

/** Judges a substitution, and gives its output. One such as `>(sh)` is fed by its command. */
type Run = (script: ParsedScript | undefined, isFed?: boolean) => Value;

export class Expander {
  readonly #line: Line;
  readonly #state: State;
  readonly #run: Run;

  constructor(line: Line, state: State, run: Run) {
    this.#line = line;
    this.#state = state;
    this.#run = run;
  }

  /** The words that one word becomes, once it is split and its braces are spread. */
  words(word: Word): Value[] {
    if (!word.parts) {
      this.#line.spend(word.value.length + 1);
      return [{ text: word.value }];
    }
    const done: Value[] = [];
    let open: Value[] = [];
    const append = (endings: Value[]) => {
      const grown = open.flatMap((start) =>
        endings.map((end) => joined([start, end], "")),
      );
      open = open.length > 0 ? grown : endings;
      this.#line.spend(open.reduce((sum, one) => sum + one.text.length + 1, 0));
      if (open.length > MAX_WORDS) open = [madeFrom(GAP, ANYTHING, ...open)];
    };
    const appendApart = (pieces: Value[]) => {
      for (const [at, piece] of pieces.entries()) {
        if (at > 0) done.push(...open.splice(0));
        append([piece]);
      }
    };
    for (const part of word.parts) {
      if (part.type === "BraceExpansion") append(this.#spread(part));
      else if (part.type === "DoubleQuoted" || part.type === "LocaleString") {
        if (part.parts.length === 0) append([{ text: "" }]);
        for (const value of part.parts.map((one) => this.#part(one))) {
          appendApart(value.items ?? [value]);
        }
      } else if (part.type.endsWith("Expansion"))
        appendApart(split(this.#part(part)));
      else append([this.#part(part)]);
    }
    const isQuoted = word.parts.some(({ type }) => type.endsWith("Quoted"));
    return [...done, ...open].filter(({ text }) => isQuoted || text !== "");
  }

  /** As in an assignment or a here-document, where nothing is split. */
  whole(word: {
    text: string;
    value?: string;
    parts?: readonly WordPart[] | undefined;
  }): Value {
    if (!word.parts) return { text: word.value ?? word.text };
    const value = joined(
      word.parts.map((part) => this.#part(part)),
      "",
    );
    this.#line.spend(value.text.length);
    return value;
  }

  /** What comes through `<(command)`. */
  piped({ script, operator }: ProcessSubstitutionPart): Value {
    return this.#run(script, operator === ">");
  }

  /** Judges the substitutions inside something whose own value does not matter. */
  visit(node: SyntaxNode): void {
    if ("script" in node) this.#run(node.script);
    else forEachChild(node, (child) => this.visit(child));
  }

  #spread(part: WordPart): Value[] {
    if (RANGE.test(part.text)) return [SOME_NAME];
    if (part.text.length <= MAX_WORDS * 2 && PLAIN_BRACES.test(part.text)) {
      const texts = micromatch.braces(part.text, { expand: true });
      return texts.map((text) => ({ text, isGlob: /[*?[]/.test(text) }));
    }
    this.visit(part);
    return [{ ...ANYTHING, namesSecret: true }];
  }

  #part(part: WordPart): Value {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return { text: part.value };
      case "Glob":
      case "ExtendedGlob":
        this.visit(part);
        return { text: part.type === "Glob" ? part.value : "*", isGlob: true };
      case "DoubleQuoted":
      case "LocaleString":
        return this.whole(part);
      case "SimpleExpansion":
        return this.#variable(part.text.slice(1));
      case "ParameterExpansion":
        return this.#parameter(part);
      case "CommandExpansion": {
        const output = this.#run(part.script);
        return { ...output, text: output.text.trimEnd() };
      }
      case "ProcessSubstitution":
        // Not where it leads, but that it is no file that anyone could look at.
        return madeFrom(`${GAP}/pipe`, {
          ...this.piped(part),
          isWild: false,
          namesSecret: false,
        });
      case "ArithmeticExpansion":
        this.visit(part);
        return SOME_NAME;
      case "BraceExpansion":
        this.visit(part);
        return { text: part.text };
    }
  }

  #variable(name: string): Value {
    const { variables, spots } = this.#state;
    const set = variables.get(name === "*" ? "@" : name);
    if (set) return set;
    const given = variables.get("@")?.items;
    if (given && /^[1-9]\d*$/.test(name))
      return given[Number(name) - 1] ?? { text: "" };
    if (name === "HOME")
      return { text: this.#line.around.workspace?.home ?? "~" };
    if (name === "PWD") return cwdOf(spots);
    if (name === "TMPDIR") return { text: "/tmp/" };
    if (name === "PATH") return { text: FIRST_PATH };
    if (name === "!") return { text: GAP, isOwnProcess: true };
    if (/^(?:USER|LOGNAME)$/.test(name))
      return { text: GAP, isLocalData: true };
    if (A_NUMBER.test(name)) return SOME_NAME;
    return isCredentialName(name)
      ? { ...ANYTHING, credential: name }
      : ANYTHING;
  }

  #parameter(part: ParameterExpansionPart): Value {
    const { operation, prefix, index } = part;
    const value = this.#variable(part.parameter);
    if (operation?.type === "Default" && !prefix && !index) {
      const other = this.whole(operation.operand);
      if (operation.operator.endsWith("+")) return either(other, { text: "" });
      if (operation.operator.endsWith("?") || (isKnown(value) && value.text))
        return value;
      return value.text === "" && operation.operator[0] === ":"
        ? other
        : either(value, other);
    }
    this.visit(part);
    if (prefix === "#") return SOME_NAME;
    if (prefix === "!") {
      return index
        ? SOME_NAME
        : { ...ANYTHING, credential: "a variable chosen when it runs" };
    }
    if (!operation && (!index || /^[@*]$/.test(index.text))) return value;
    if (
      operation?.type === "Remove" &&
      isKnown(value) &&
      !operation.operand.parts
    ) {
      const { operator, operand } = operation;
      if (operator[0] === "%" && value.text.endsWith(operand.value)) {
        return madeFrom(
          value.text.slice(0, value.text.length - operand.value.length),
          value,
        );
      }
    }
    const isRewritten =
      operation?.type === "Replace" || operation?.type === "Transform";
    return {
      ...either(value, undefined),
      ...(isRewritten && { isWild: true }),
    };
  }
}

/** An expansion outside quotes is split at its spaces, and its stars are globs. */
function split(value: Value): Value[] {
  return value.text
    .split(/[ \t\n]+/)
    .map((text) => madeFrom(text, value, { text, isGlob: /[*?[]/.test(text) }));
}

export function cwdOf(spots: State["spots"]): Value {
  const folders = new Set(
    spots.filter((one) => !one.isAstray).map((one) => one.cwd),
  );
  const [text] = folders;
  return text && folders.size === 1 ? { text } : ANYTHING;
}
