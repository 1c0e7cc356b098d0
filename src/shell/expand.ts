// Expands words, assignments and redirects to the values that the shell would make of them.
import micromatch from "micromatch";
import type {
  Assignment,
  CommandArgument,
  ParameterExpansionPart,
  ParsedScript,
  Redirection,
  SyntaxNode,
  Word,
  WordPart,
} from "unbash";
import { cwdOf, type State } from "./state.ts";
import { copiesDescriptor, redirectsStdout, walk } from "./syntax.ts";
import {
  ANYTHING,
  arrayOf,
  derived,
  EMPTY,
  either,
  GAP,
  isKnown,
  joined,
  SOME_NAME,
  type Value,
} from "./value.ts";

const RANGE = /^\{-?\d+\.\.-?\d+(?:\.\.\d+)?\}$/;
/** Braces that nest at most twice, and contain no range, quote or expansion. */
const PLAIN_BRACES =
  /^(?!.*\.\.[^/])(?:\{[^{}$`"'\\]*){1,2}(?:\}[^{}$`"'\\]*){1,2}$/s;
const GLOB = /[*?[]/;
const MAX_WORDS = 256;

export interface Environment {
  /** The value of a variable that the line itself has not set. */
  inherited(name: string): Value;
  /** Counts work, in characters. Throws a RangeError once there has been too much. */
  spend(work: number): void;
}

export interface Redirects {
  input?: Value;
  from: Value[];
  to: { file: Value; appends: boolean; isStdout: boolean }[];
}

/** Follows a substitution and returns its output. `isFed` is for `>(…)`, whose input comes from the outer command. */
type Substitute = (script: ParsedScript | undefined, isFed?: boolean) => Value;

/** An unquoted expansion is split at white space, and any glob in it is active. */
function split(value: Value): Value[] {
  return value.text
    .split(/[ \t\n]+/)
    .map((text) => derived(text, value, { text: "", isGlob: GLOB.test(text) }));
}

export class Expander {
  readonly #environment: Environment;
  readonly #state: State;
  readonly #substitute: Substitute;

  constructor(environment: Environment, state: State, substitute: Substitute) {
    this.#environment = environment;
    this.#state = state;
    this.#substitute = substitute;
  }

  /** The words that one argument becomes, after brace expansion and word splitting. */
  words(word: CommandArgument): Value[] {
    if (word.type === "Assignment") {
      const value = this.assigned(word);
      return [
        { ...derived(`${word.name}=${value.text}`, value), items: value.items },
      ];
    }
    if (word.parts) return this.#combine(word.parts);
    this.#environment.spend(word.value.length + 1);
    return [{ text: word.value }];
  }

  /** The value that an assignment gives its variable. */
  assigned({ name, value, index, append }: Assignment): Value {
    if (index) this.visit(index);
    const before = this.#state.variables.get(name);
    if (value.type === "ArrayValue") {
      const kept = append ? (before?.items ?? [ANYTHING]) : [];
      return arrayOf([
        ...kept,
        ...value.elements.flatMap((one) => this.words(one)),
      ]);
    }
    const whole = this.#unsplit(value);
    if (index) return either(before, whole);
    return append ? joined([before ?? ANYTHING, whole], "") : whole;
  }

  redirects(nodes: readonly Redirection[]): Redirects {
    const found: Redirects = { from: [], to: [] };
    for (const node of nodes) {
      if (node.type === "HereDoc") found.input = this.#unsplit(node.body);
      else if (!node.target) continue;
      else if (node.type === "HereString")
        found.input = this.#unsplit(node.target);
      else this.#addRedirect(found, node, node.target);
    }
    return found;
  }

  /** Follows the substitutions inside a node whose own value does not matter. */
  visit(tree: SyntaxNode): void {
    walk(tree, (node) => {
      if ("script" in node) this.#substitute(node.script);
      return !("script" in node);
    });
  }

  #addRedirect(found: Redirects, node: Redirection, target: Word): void {
    const { operator } = node;
    const [part, ...others] = target.parts ?? [];
    if (part?.type === "ProcessSubstitution" && others.length === 0) {
      const output = this.#substitute(part.script, part.operator === ">");
      if (operator === "<") found.input = output;
      return;
    }
    for (const file of this.words(target)) {
      if (copiesDescriptor(operator, file.text)) continue;
      if (operator[0] === "<" && file.text !== "/dev/null") {
        found.from.push(file);
        found.input = ANYTHING;
      }
      if (!operator.includes(">")) continue;
      const appends = operator.endsWith(">>");
      found.to.push({ file, appends, isStdout: redirectsStdout(node) });
    }
  }

  #combine(parts: readonly WordPart[]): Value[] {
    const finished: Value[] = [];
    /** The words that the next part is added to. Braces can make several. */
    let open: Value[] = [];
    const append = (endings: Value[]) => {
      const grown = open.flatMap((start) =>
        endings.map((end) => joined([start, end], "")),
      );
      open = open.length > 0 ? grown : endings;
      this.#environment.spend(
        open.reduce((sum, one) => sum + one.text.length + 1, 0),
      );
      if (open.length > MAX_WORDS) open = [derived(GAP, ANYTHING, ...open)];
    };
    const appendFields = (fields: Value[]) => {
      for (const [at, field] of fields.entries()) {
        if (at > 0) finished.push(...open.splice(0));
        append([field]);
      }
    };
    for (const part of parts) {
      if (part.type === "BraceExpansion") append(this.#braces(part));
      else if (part.type === "DoubleQuoted" || part.type === "LocaleString") {
        if (part.parts.length === 0) append([EMPTY]);
        for (const value of part.parts.map((one) => this.#part(one))) {
          appendFields(value.items ?? [value]);
        }
      } else if (part.type.endsWith("Expansion")) {
        appendFields(split(this.#part(part)));
      } else append([this.#part(part)]);
    }
    const isQuoted = parts.some(({ type }) => type.endsWith("Quoted"));
    return [...finished, ...open].filter(({ text }) => isQuoted || text !== "");
  }

  /** Expands without word splitting, as in an assignment or a here-document. */
  #unsplit(word: {
    text: string;
    value?: string;
    parts?: readonly WordPart[] | undefined;
  }): Value {
    if (!word.parts) return { text: word.value ?? word.text };
    const values = word.parts.map((part) => this.#part(part));
    const value = joined(values, "");
    this.#environment.spend(value.text.length);
    return value;
  }

  #braces(part: WordPart): Value[] {
    if (RANGE.test(part.text)) return [SOME_NAME];
    if (part.text.length <= MAX_WORDS * 2 && PLAIN_BRACES.test(part.text)) {
      const texts = micromatch.braces(part.text, { expand: true });
      return texts.map((text) => ({ text, isGlob: GLOB.test(text) }));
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
        return this.#unsplit(part);
      case "SimpleExpansion":
        return this.#variable(part.text.slice(1));
      case "ParameterExpansion":
        return this.#parameter(part);
      case "CommandExpansion": {
        const output = this.#substitute(part.script);
        return { ...output, text: output.text.trimEnd() };
      }
      case "ProcessSubstitution": {
        // It becomes the path of a pipe, whose content is unknown but which is no option or secret file.
        const output = this.#substitute(part.script, part.operator === ">");
        return derived(`${GAP}/pipe`, {
          ...output,
          isArbitrary: false,
          namesSecret: false,
        });
      }
      case "ArithmeticExpansion":
        this.visit(part);
        return SOME_NAME;
      case "BraceExpansion":
        this.visit(part);
        return { text: part.text };
    }
  }

  #variable(name: string): Value {
    const { variables } = this.#state;
    const set = variables.get(name === "*" ? "@" : name);
    if (set) return set;
    const args = variables.get("@")?.items;
    if (args && /^[1-9]\d*$/.test(name)) return args[Number(name) - 1] ?? EMPTY;
    return name === "PWD"
      ? cwdOf(this.#state)
      : this.#environment.inherited(name);
  }

  #parameter(part: ParameterExpansionPart): Value {
    const { operation, prefix, index } = part;
    const value = this.#variable(part.parameter);
    if (operation?.type === "Default" && !prefix && !index) {
      return withDefault(
        value,
        operation.operator,
        this.#unsplit(operation.operand),
      );
    }
    this.visit(part);
    if (prefix === "#" || (prefix === "!" && index)) return SOME_NAME;
    if (prefix === "!") {
      return { ...ANYTHING, credential: "a variable chosen when it runs" };
    }
    if (!operation && (!index || /^[@*]$/.test(index.text))) return value;
    if (operation?.type === "Remove" && operation.operator[0] === "%") {
      const { parts, value: suffix } = operation.operand;
      const { text } = value;
      if (isKnown(value) && !parts && text.endsWith(suffix)) {
        return derived(text.slice(0, text.length - suffix.length), value);
      }
    }
    const changed = either(value, undefined);
    const isRewritten =
      operation?.type === "Replace" || operation?.type === "Transform";
    return isRewritten ? { ...changed, isArbitrary: true } : changed;
  }
}

/** The result of `${name:-other}`, and of the forms with `=`, `+` and `?`. */
function withDefault(value: Value, operator: string, other: Value): Value {
  if (operator.endsWith("+")) return either(other, EMPTY);
  if (operator.endsWith("?") || (isKnown(value) && value.text)) return value;
  return value.text === "" && operator[0] === ":"
    ? other
    : either(value, other);
}
