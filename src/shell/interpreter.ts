// Follows a command line as Bash would run it, down every branch, without running anything.
import type * as Syntax from "unbash";
import { type Environment, Expander, type Redirects } from "./expand.ts";
import {
  always,
  type Location,
  merged,
  type Outcome,
  type State,
  UNKNOWN_FOLDER,
  withVariable,
} from "./state.ts";
import { parseShell, walk } from "./syntax.ts";
import {
  ANYTHING,
  arrayOf,
  EMPTY,
  either,
  GAP,
  isKnown,
  joined,
  SOME_NAME,
  type Value,
} from "./value.ts";

type Node = Syntax.Statement["command"] | Syntax.Function["body"];
type Input = Value | undefined;

/** A simple command, with its words expanded. */
export interface SimpleCommand {
  assignments: [name: string, value: Value][];
  words: Value[];
  redirects: Redirects;
  input?: Input;
  /** The state with its assignments applied. */
  scope: State;
  /** Present if it starts no program: it is a function, an `eval`, or has no words. */
  outcome?: Outcome | undefined;
}

/** The interpreter knows only the shell's grammar. Its host knows what commands do, and is told of all that it finds. */
export interface Host extends Environment {
  /** The branch changes so far, in order. */
  readonly checkouts: readonly Location[];
  command(command: SimpleCommand, state: State): Outcome;
  /** A word that the shell evaluates as arithmetic. */
  arithmeticWord(word: Value, state: State): void;
  unreadable(reason: string, state: State): void;
}

/** The work that one command counts for, in characters. */
export const COMMAND_WORK = 64;
/** A loop over more words than this is followed once, with a variable that could be any of them. */
const MAX_UNROLLED = 40;
const UNKNOWN_TEXT = "Runs shell text that is only known when it runs";
const INVALID = "Cannot be read, since it is not valid shell";

/** The state after a command, however it ended. Code after an `exit` is still followed, from `before`. */
const after = ({ ok, failed }: Outcome, before: State) =>
  merged(ok, failed) ?? before;

export class Interpreter {
  readonly #host: Host;
  /** The variable `name()` holds the index of a function in this list, so that definitions merge as variables do. */
  readonly #functions: { body: Node; state: State; isCalled: boolean }[] = [];

  constructor(host: Host) {
    this.#host = host;
  }

  line(text: string, start: Location): void {
    this.#text({ text }, { locations: [start], variables: new Map() });
    // The shell may outlive this line, so a later line could call these functions.
    for (const { body, state, isCalled } of this.#functions) {
      if (!isCalled) this.#node(body, withVariable(state, "@", ANYTHING));
    }
  }

  /** Follows text that a new shell runs, as with `bash -c`. */
  newShell(text: Value, args: Value[], parent: State, input: Input): void {
    // A new shell inherits only exported variables, so any of the parent's could be empty in it.
    const variables = new Map<string, Value>();
    for (const [name, value] of parent.variables) {
      variables.set(name, { ...either(value, undefined), isArbitrary: true });
    }
    this.#host.spend(variables.size);
    variables.set("@", arrayOf(args));
    this.#text(text, { locations: parent.locations, variables }, input);
  }

  #expander(state: State, input?: Input): Expander {
    return new Expander(
      this.#host,
      state,
      (script, isFed) =>
        this.#script(script, state, isFed ? ANYTHING : input).output,
    );
  }

  #text(text: Value, state: State, input?: Input): Outcome {
    this.#host.spend(COMMAND_WORK);
    // The gaps in a glob are only file names, so the commands around them are still known.
    const hasOnlyNames = text.isGlob && !text.isArbitrary && !text.namesSecret;
    if (!isKnown(text) && !hasOnlyNames) {
      this.#host.unreadable(UNKNOWN_TEXT, state);
    }
    const source = text.text.replaceAll(GAP, hasOnlyNames ? "$RANDOM" : "$_");
    return this.#script(parseShell(source), state, input);
  }

  #script(
    script: Syntax.ParsedScript | undefined,
    state: State,
    input: Input,
  ): Outcome {
    // The parser reads nested text again at each level, so each level counts as work.
    if (script) this.#host.spend(script.end - script.pos);
    if (!script || script.errors?.length) this.#host.unreadable(INVALID, state);
    return this.#list(script?.commands ?? [], state, input);
  }

  #list(
    statements: readonly Syntax.Statement[],
    start: State,
    input: Input,
  ): Outcome {
    let outcome = always(start);
    let state = start;
    // `set -e` does not stop at every failure, such as one inside `a && b`. It surely does after a simple command.
    let wasSimple = false;
    const outputs: Value[] = [];
    for (const { command, background } of statements) {
      const mustHaveSucceeded = state.stopsOnError && wasSimple;
      state = (mustHaveSucceeded && outcome.ok) || after(outcome, state);
      outcome = this.#node(command, state, input);
      outputs.push(outcome.output);
      if (background) outcome = always(state);
      wasSimple = command.type === "Command";
    }
    return { ...outcome, output: joined(outputs, "") };
  }

  #node(node: Node, state: State, input?: Input): Outcome {
    this.#host.spend(COMMAND_WORK + state.variables.size);
    switch (node.type) {
      case "Command":
        return this.#simple(node, state, input);
      case "AndOr":
        return this.#andOr(node, state, input);
      case "Pipeline":
        return this.#pipeline(node, state, input);
      case "CompoundList":
        return this.#list(node.commands, state, input);
      case "BraceGroup":
        return this.#node(node.body, state, input);
      case "Subshell":
      case "Coproc":
        return this.#subshells([node.body], state, input);
      case "Redirected": {
        const expander = this.#expander(state, input);
        const redirects = expander.redirects(node.redirects);
        const outcome = this.#node(
          node.command,
          state,
          redirects.input ?? input,
        );
        this.#withoutWords(state, { redirects, outcome });
        return outcome;
      }
      case "If":
        return always(this.#if(node, state, input), ANYTHING);
      case "Case":
        return always(this.#case(node, state, input), ANYTHING);
      case "For":
      case "Select":
        return always(this.#for(node, state, input), ANYTHING);
      case "While":
        return this.#loop(state, (from) => {
          const tested = this.#node(node.clause, from, input);
          return this.#node(node.body, after(tested, from), input);
        });
      case "ArithmeticFor":
        return this.#loop(
          this.#arithmetic([node.initialize, node.test, node.update], state),
          (from) => this.#node(node.body, from, input),
        );
      case "ArithmeticCommand":
        return always(this.#arithmetic([node.expression], state));
      case "TestCommand":
        this.#arithmetic([node.expression], state);
        return always(state);
      case "Function": {
        const text = String(this.#functions.length);
        this.#functions.push({ body: node.body, state, isCalled: false });
        return always(withVariable(state, `${node.name.value}()`, { text }));
      }
    }
  }

  #simple(node: Syntax.Command, state: State, piped: Input): Outcome {
    const earlier = this.#host.checkouts.length;
    const expander = this.#expander(state, piped);
    const written = node.name ? [node.name, ...node.args] : [];
    const words = written.flatMap((word) => expander.words(word));
    const redirects = expander.redirects(node.redirects);
    const input = redirects.input ?? piped;

    let scope = state;
    const assignments: SimpleCommand["assignments"] = [];
    for (const one of node.prefix) {
      if (one.type !== "Assignment") continue;
      const value = this.#expander(scope, piped).assigned(one);
      this.#host.spend(scope.variables.size);
      scope = withVariable(scope, one.name, value);
      assignments.push([one.name, value]);
    }

    // With no words, as in `$(< file)`, the output is the redirected input.
    const outcome =
      words.length === 0
        ? always(scope, redirects.input)
        : this.#callInShell(words, scope, input);
    const command = { assignments, words, redirects, input, scope, outcome };
    const { ok, failed, output } = this.#host.command(command, state);
    return {
      ok: ok && afterCheckouts(ok, this.#host.checkouts.slice(earlier)),
      failed,
      output: redirects.to.some((one) => one.isStdout) ? EMPTY : output,
    };
  }

  /** Tells the host of a loop's variable, or of a compound command's redirects, as a command with no words. */
  #withoutWords(state: State, parts: Partial<SimpleCommand>): void {
    const redirects = { from: [], to: [] };
    const empty = { assignments: [], words: [], redirects, scope: state };
    this.#host.command({ ...empty, outcome: always(state), ...parts }, state);
  }

  /** Follows an `eval` or a function. Returns undefined for any other command. */
  #callInShell([name, ...args]: Value[], state: State, input: Input) {
    if (name?.text === "eval") return this.#text(joined(args), state, input);
    const index = state.variables.get(`${name?.text}()`);
    const called = index && this.#functions[Number.parseInt(index.text, 10)];
    if (!called) return undefined;
    called.isCalled = true;
    const inside = withVariable(state, "@", arrayOf(args));
    const outcome = this.#node(called.body, inside, input);
    // The function could return early or use local variables, so the state could also be unchanged.
    const next = merged(state, after(outcome, state));
    const ownArgs = state.variables.get("@") ?? ANYTHING;
    return always(withVariable(next, "@", ownArgs), outcome.output);
  }

  /** Pipes each command into the next. A subshell's folder and variables end with it, but a branch that it checks out stays. */
  #subshells(commands: readonly Node[], state: State, input: Input): Outcome {
    const earlier = this.#host.checkouts.length;
    let output = input;
    for (const command of commands) {
      output = this.#node(command, state, output).output;
    }
    if (this.#host.checkouts.length === earlier) return always(state, output);
    const locations = state.locations.map((one) => ({
      ...one,
      branch: undefined,
    }));
    return always({ ...state, locations }, output);
  }

  #pipeline(node: Syntax.Pipeline, state: State, input: Input): Outcome {
    const { commands, prefixes } = node;
    const [first, second] = commands;
    if (!first || second) return this.#subshells(commands, state, input);
    const outcome = this.#node(first, state, input);
    const isNegated = prefixes.some(({ type }) => type === "Negation");
    return isNegated ? always(after(outcome, state), outcome.output) : outcome;
  }

  /** Any variable that an expression names could be assigned by it, and so becomes some number. */
  #arithmetic(
    expressions: (Syntax.SyntaxNode | undefined)[],
    state: State,
  ): State {
    let next = state;
    for (const expression of expressions.filter((one) => one !== undefined)) {
      this.#expander(state).visit(expression);
      walk(expression, (node) => {
        if (node.type === "Word")
          this.#host.arithmeticWord({ text: node.value }, state);
        if (node.type === "ArithmeticWord" && /^[a-z_]\w*$/i.test(node.value)) {
          this.#host.spend(next.variables.size);
          next = withVariable(next, node.value, SOME_NAME);
        }
        return !("script" in node);
      });
    }
    return next;
  }

  #andOr(node: Syntax.AndOr, state: State, input: Input): Outcome {
    const { commands, operators } = node;
    let ok: State | undefined = state;
    let failed: State | undefined;
    const outputs: Value[] = [];
    for (const [at, command] of commands.entries()) {
      const isOr = operators[at - 1] === "||";
      const from: State | undefined = isOr ? failed : ok;
      // A command that seems unreachable is followed too.
      const outcome = this.#node(command, from ?? ok ?? failed ?? state, input);
      if (outcome.output.text !== "") outputs.push(outcome.output);
      if (!from) continue;
      ok = isOr ? merged(ok, outcome.ok) : outcome.ok;
      failed = isOr ? outcome.failed : merged(failed, outcome.failed);
    }
    const isOneOfThem = operators.includes("||") && outputs.length > 1;
    const output = isOneOfThem ? outputs.reduce(either) : joined(outputs, "");
    return { ok, failed, output };
  }

  #if(node: Syntax.If, state: State, input: Input): State {
    let untaken = state;
    let end: State | undefined;
    for (const { clause, then } of [node, ...node.elif]) {
      const tested = this.#node(clause, untaken, input);
      const taken = this.#node(then, tested.ok ?? untaken, input);
      end = merged(end, merged(taken.ok, taken.failed));
      untaken = tested.failed ?? untaken;
    }
    const last = node.else
      ? this.#node(node.else, untaken, input)
      : always(untaken);
    return merged(end, merged(last.ok, last.failed)) ?? state;
  }

  #case({ word, items }: Syntax.Case, state: State, input: Input): State {
    const expander = this.#expander(state, input);
    for (const one of [word, ...items.flatMap((item) => item.pattern)]) {
      expander.visit(one);
    }
    let end = state;
    for (const { body } of items) {
      end = merged(end, after(this.#node(body, end, input), end));
    }
    return end;
  }

  #for(node: Syntax.For | Syntax.Select, state: State, input: Input): State {
    const { name, wordlist, body } = node;
    const expander = this.#expander(state, input);
    const listed = wordlist?.flatMap((word) => expander.words(word));
    let values = listed ?? state.variables.get("@")?.items ?? [];
    if (values.length === 0) values = [ANYTHING];
    if (values.length > MAX_UNROLLED) values = [values.reduce(either)];
    let end = state;
    for (const value of values) {
      const iterate = (from: State) => {
        this.#withoutWords(from, { assignments: [[name.value, value]] });
        return this.#node(body, withVariable(from, name.value, value), input);
      };
      const isOneWord = isKnown(value) && !value.isGlob;
      const outcome = isOneWord ? iterate(end) : this.#loop(end, iterate);
      end = merged(end, after(outcome, end));
    }
    return end;
  }

  /** Follows a loop again if its first iteration changed the state. One that keeps changing folder could end up anywhere. */
  #loop(state: State, iterate: (from: State) => Outcome): Outcome {
    const next = (from: State) => merged(from, after(iterate(from), from));
    const once = next(state);
    const isStable =
      once.locations.length === state.locations.length &&
      [...state.variables].every(
        ([name, { text }]) => once.variables.get(name)?.text === text,
      );
    if (isStable) return always(once, ANYTHING);
    const twice = next(once);
    const folders = ({ locations }: State) =>
      locations.filter((one) => !one.isAfterFailedCd).length;
    if (folders(twice) === folders(once)) return always(twice, ANYTHING);
    const locations = [...twice.locations, { cwd: UNKNOWN_FOLDER }];
    return always(next({ ...twice, locations }), ANYTHING);
  }
}

/** A checkout in another folder could be in the same repository, so it makes the branch here unknown. */
function afterCheckouts(state: State, checkouts: Location[]): State {
  if (checkouts.length === 0) return state;
  const locations = state.locations.map((location) => {
    const last = checkouts.findLast(({ cwd }) => cwd === location.cwd);
    return { ...location, branch: last?.branch };
  });
  return { ...state, locations };
}
