// Follows a line as the shell would run it, down every branch.
import {
  type AndOr,
  type Case,
  type For,
  type Function as FunctionNode,
  forEachChild,
  type If,
  type ParsedScript,
  type Pipeline,
  parse,
  type Select,
  type Statement,
  type SyntaxNode,
} from "unbash";
import { judgeCommand } from "../command.ts";
import { NOWHERE } from "../place.ts";
import { type Inner, type Line, Step } from "../step.ts";
import {
  ANYTHING,
  GAP,
  isKnown,
  joined,
  SOME_NAME,
  type Value,
} from "../value.ts";
import { guardsIndex, setsVariable } from "../variables.ts";
import { Expander } from "./expand.ts";
import { judgeRedirects, redirectsOf } from "./redirects.ts";
import { runSimple, type Shell } from "./simple.ts";
import {
  either,
  merged,
  type Outcome,
  type State,
  unchanged,
  withVariable,
} from "./state.ts";

type Node = Statement["command"] | FunctionNode["body"];
type Input = Value | undefined;

/** The work that a command counts for, in characters. */
const COMMAND_WORK = 64;
const MAX_UNROLLED = 40;
const NOTHING: Value = { text: "" };

const after = ({ ok, failed }: Outcome, otherwise: State) =>
  merged(ok, failed) ?? otherwise;

function withArguments(state: State, args: Value[]): State {
  return withVariable(state, "@", { ...joined(args), items: args });
}

export class Walker implements Shell {
  readonly line: Line;
  /** A function is kept among the variables, as its place in this list. */
  readonly #functions: {
    node: FunctionNode;
    state: State;
    isCalled: boolean;
  }[] = [];

  constructor(line: Line) {
    this.line = line;
  }

  read(text: string): void {
    this.#text({ text }, { spots: [this.line.start], variables: new Map() });
    // The shell may outlive the line, and call them later.
    for (const { node, state, isCalled } of this.#functions) {
      if (!isCalled)
        this.#node(node.body, withVariable(state, "@", ANYTHING), undefined);
    }
  }

  expander(state: State, input: Input): Expander {
    return new Expander(
      this.line,
      state,
      (script, isFed) =>
        this.#script(script, state, isFed ? ANYTHING : input).output,
    );
  }

  inner(state: State): Inner {
    return {
      command: (from, words, stranger) => {
        this.line.spend(COMMAND_WORK + words.length);
        judgeCommand(
          new Step(this.line, from.inner, from.spot, from.input),
          words,
          stranger,
        );
      },
      shell: (from, text, args) => {
        // A new shell has only the exported variables, so any of them may be empty there.
        const variables = new Map(
          [...state.variables].map(([name, value]) => [
            name,
            { ...either(value, undefined), isWild: true },
          ]),
        );
        this.line.spend(variables.size);
        const fresh = withArguments({ spots: [from.spot], variables }, args);
        this.#text(text, fresh, text === from.input ? undefined : from.input);
      },
    };
  }

  inPlace(words: Value[], state: State, input: Input): Outcome | undefined {
    const [name, ...args] = words;
    if (name?.text === "eval") return this.#text(joined(args), state, input);
    const key = state.variables.get(`${name?.text}()`);
    const called = key && this.#functions[Number.parseInt(key.text, 10)];
    if (!called) return undefined;
    called.isCalled = true;
    const outcome = this.#node(
      called.node.body,
      withArguments(state, args),
      input,
    );
    // It may return early, and its variables may be its own.
    const next = merged(state, after(outcome, state)) ?? state;
    return unchanged(
      withVariable(next, "@", state.variables.get("@") ?? ANYTHING),
      outcome.output,
    );
  }

  #step(state: State): Step {
    return new Step(
      this.line,
      this.inner(state),
      state.spots[0] ?? this.line.start,
    );
  }

  #text(text: Value, state: State, input?: Input): Outcome {
    this.line.spend(COMMAND_WORK);
    // The gaps in a glob are the names of the files that it finds.
    const holdsNames = text.isGlob && !text.isWild && !text.namesSecret;
    if (!isKnown(text) && !holdsNames) {
      this.#step(state).cannotRead(
        "Runs shell text that is only known when it runs",
      );
    }
    return this.#script(
      parse(text.text.replaceAll(GAP, holdsNames ? "$RANDOM" : "$_")),
      state,
      input,
    );
  }

  #script(
    script: ParsedScript | undefined,
    state: State,
    input: Input,
  ): Outcome {
    // Each level of nesting is read through again.
    if (script) this.line.spend(script.end - script.pos);
    if (!script || script.errors?.length) {
      this.#step(state).cannotRead(
        "Cannot be read, since it is not valid shell",
      );
    }
    return this.#list(script?.commands ?? [], state, input);
  }

  #list(statements: readonly Statement[], start: State, input: Input): Outcome {
    let outcome = unchanged(start, NOTHING);
    let state = start;
    const outputs: Value[] = [];
    for (const { command, background } of statements) {
      const stops =
        state.stopsOnError &&
        outputs.length > 0 &&
        outcome.ok &&
        !isCondition(statements[outputs.length - 1]);
      state = (stops && outcome.ok) || after(outcome, state);
      outcome = this.#node(command, state, input);
      outputs.push(outcome.output);
      if (background) outcome = unchanged(state, NOTHING);
    }
    return { ...outcome, output: joined(outputs, "") };
  }

  #node(node: Node, state: State, input: Input): Outcome {
    this.line.spend(COMMAND_WORK + state.variables.size);
    switch (node.type) {
      case "Command":
        return runSimple(this, node, state, input);
      case "AndOr":
        return this.#chain(node, state, input);
      case "Pipeline":
        return this.#pipeline(node, state, input);
      case "CompoundList":
        return this.#list(node.commands, state, input);
      case "BraceGroup":
        return this.#node(node.body, state, input);
      case "Subshell":
      case "Coproc":
        return this.#apart(
          state,
          () => this.#node(node.body, state, input).output,
        );
      case "Redirected": {
        const redirects = redirectsOf(
          node.redirects,
          this.expander(state, input),
        );
        const outcome = this.#node(
          node.command,
          state,
          redirects.input ?? input,
        );
        for (const spot of state.spots) {
          judgeRedirects(
            this.#step({ ...state, spots: [spot] }),
            redirects,
            outcome.output,
          );
        }
        return outcome;
      }
      case "If":
        return this.#branches(node, state, input);
      case "Case":
        return this.#cases(node, state, input);
      case "For":
      case "Select":
        return this.#each(node, state, input);
      case "While":
        return this.#repeat(state, (from) => {
          const tested = this.#node(node.clause, from, input);
          return this.#node(node.body, after(tested, from), input);
        });
      case "ArithmeticFor":
        return this.#repeat(
          this.#sums([node.initialize, node.test, node.update], state),
          (from) => this.#node(node.body, from, input),
        );
      case "ArithmeticCommand":
        return unchanged(this.#sums([node.expression], state), NOTHING);
      case "TestCommand":
        return unchanged(this.#sums([node.expression], state, false), NOTHING);
      case "Function": {
        const text = String(
          this.#functions.push({ node, state, isCalled: false }) - 1,
        );
        return unchanged(
          withVariable(state, `${node.name.value}()`, { text }),
          NOTHING,
        );
      }
    }
  }

  /** A subshell keeps its folder and variables to itself, but not the branch that it checks out. */
  #apart(state: State, run: () => Value): Outcome {
    const first = this.line.steps.length;
    const output = run();
    const hasSwitched = this.line.steps
      .slice(first)
      .some((step) => step.switchesTo);
    if (!hasSwitched) return unchanged(state, output);
    const spots = state.spots.map((spot) => ({ ...spot, branch: undefined }));
    return unchanged({ ...state, spots }, output);
  }

  #sums(
    nodes: (SyntaxNode | undefined)[],
    state: State,
    assigns = true,
  ): State {
    let next = state;
    const step = this.#step(state);
    const note = (node: SyntaxNode) => {
      if (node.type === "Word") guardsIndex(step, { text: node.value });
      if (
        assigns &&
        node.type === "ArithmeticWord" &&
        /^[a-z_]\w*$/i.test(node.value)
      ) {
        this.line.spend(next.variables.size);
        next = withVariable(next, node.value, SOME_NAME);
      }
      if (!("script" in node)) forEachChild(node, note);
    };
    for (const node of nodes.filter((one) => one !== undefined)) {
      this.expander(state, undefined).visit(node);
      note(node);
    }
    return next;
  }

  #chain({ commands, operators }: AndOr, state: State, input: Input): Outcome {
    let ok: State | undefined = state;
    let failed: State | undefined;
    const outputs: Value[] = [];
    for (const [at, command] of commands.entries()) {
      const isElse = operators[at - 1] === "||";
      const from: State | undefined = isElse ? failed : ok;
      // What cannot be reached is judged all the same.
      const outcome = this.#node(command, from ?? ok ?? failed ?? state, input);
      outputs.push(outcome.output);
      if (!from) continue;
      ok = isElse ? merged(ok, outcome.ok) : outcome.ok;
      failed = isElse ? outcome.failed : merged(failed, outcome.failed);
    }
    const printed = outputs.filter(({ text }) => text !== "");
    const output =
      operators.includes("||") && printed.length > 1
        ? printed.reduce(either)
        : joined(printed, "");
    return { ok, failed, output };
  }

  #pipeline(
    { commands, prefixes }: Pipeline,
    state: State,
    input: Input,
  ): Outcome {
    const [only] = commands;
    if (only && commands.length === 1) {
      const outcome = this.#node(only, state, input);
      const isNegated = prefixes.some(({ type }) => type === "Negation");
      return isNegated
        ? unchanged(after(outcome, state), outcome.output)
        : outcome;
    }
    return this.#apart(state, () => {
      let output = input;
      for (const command of commands)
        output = this.#node(command, state, output).output;
      return output ?? NOTHING;
    });
  }

  #branches(node: If, state: State, input: Input): Outcome {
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
      : unchanged(untaken, NOTHING);
    return unchanged(
      merged(end, merged(last.ok, last.failed)) ?? state,
      ANYTHING,
    );
  }

  #cases({ word, items }: Case, state: State, input: Input): Outcome {
    const expander = this.expander(state, input);
    let end = state;
    for (const one of [word, ...items.flatMap((item) => item.pattern)])
      expander.visit(one);
    for (const { body } of items) {
      end = merged(end, after(this.#node(body, end, input), end)) ?? end;
    }
    return unchanged(end, ANYTHING);
  }

  #each(
    { name, wordlist, body }: For | Select,
    state: State,
    input: Input,
  ): Outcome {
    const expander = this.expander(state, input);
    const values = wordlist?.flatMap((word) => expander.words(word)) ??
      state.variables.get("@")?.items ?? [ANYTHING];
    const round = (from: State, value: Value) => {
      setsVariable(this.#step(from), name.value, value);
      return this.#node(body, withVariable(from, name.value, value), input);
    };
    const rounds =
      values.length > MAX_UNROLLED ? [values.reduce(either)] : values;
    let end = state;
    for (const value of rounds.length > 0 ? rounds : [ANYTHING]) {
      const isOnce = isKnown(value) && !value.isGlob;
      const outcome = isOnce
        ? round(end, value)
        : this.#repeat(end, (from) => round(from, value));
      end = merged(end, after(outcome, end)) ?? end;
    }
    return unchanged(end, ANYTHING);
  }

  /** A second round sees what the first changed. A loop that keeps moving could end anywhere. */
  #repeat(state: State, round: (from: State) => Outcome): Outcome {
    const next = (from: State) =>
      merged(from, after(round(from), from)) ?? from;
    const once = next(state);
    const isSettled =
      once.spots.length === state.spots.length &&
      [...state.variables].every(
        ([name, { text }]) => once.variables.get(name)?.text === text,
      );
    if (isSettled) return unchanged(once, ANYTHING);
    const twice = next(once);
    const reached = ({ spots }: State) =>
      spots.filter((spot) => !spot.isAstray).length;
    if (reached(twice) === reached(once)) return unchanged(twice, ANYTHING);
    return unchanged(
      next({ ...twice, spots: [...twice.spots, { cwd: NOWHERE }] }),
      ANYTHING,
    );
  }
}

/** `set -e` does not stop at a failure inside `a && b`. */
function isCondition(statement: Statement | undefined): boolean {
  return statement?.command.type !== "Command";
}
