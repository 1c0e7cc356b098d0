// What a shell command hands to a store of secrets or writes to a file of credentials.
import { type Assignment, forEachChild, type SyntaxNode } from "unbash";
import { matchesIn } from "../text/matches.ts";
import { type Range, shifted } from "../text/range.ts";
import type { Holding } from "./names.ts";
import {
  inputsOf,
  outputOf,
  type Piece,
  printedBy,
  readScript,
  unquoted,
  wordsOf,
} from "./shell.ts";
import { contentSecrets, isSecretFile, storedSecrets } from "./stored.ts";
import { looksRandom, looksSecret } from "./values.ts";
import { STORES, type Store } from "./vocabulary.ts";

const NAMES_STORE = new RegExp(
  STORES.map(({ words }) =>
    words.slice(0, 2).map((spellings) => `\\b(?:${spellings.join("|")})\\b`),
  )
    .map((words) => words.join("[^]{1,200}?"))
    .join("|"),
);
const MAY_WRITE = />[ \t]?([^\s;&|<>()]{3,300})|\b(?:tee|sed) (.{1,400})/g;
/** Options that take no value, so that an operand may follow. */
const FLAG =
  /^--(?:secret|plaintext|path|force|silent|prod|raw|masked|protected|no-.*)?$/;
/** After one of these, the words are those of another command. */
const RUNS_OTHER = /^(?:--|run|exec|ssh)$/;
const MARKS_SECRET =
  /^(?:--(?:secret|sensitive|masked)|(?:--type=)?SecureString)$/;
const OPERANDS = ["first", "second", "third"];
const LONGEST_PIPE = 4;
const DEEPEST_SHELL = 3;

function mayStore(text: string): boolean {
  if (NAMES_STORE.test(text)) return true;
  for (const [, target, operands] of matchesIn(text, MAY_WRITE)) {
    const paths = (target ?? operands ?? "").split(/[\s'";&|]+/);
    if (paths.some((path) => isSecretFile(path))) return true;
  }
  return false;
}

const after = ({ text, pos }: Piece, length: number): Piece =>
  unquoted({ text: text.slice(length), pos: pos + length });

function valueSecrets({ text, pos }: Piece, holding: Holding, name = "") {
  const isDocument = /^\{|^\w+=\{|\n|\\n/.test(text);
  const found = isDocument
    ? contentSecrets(text, holding)
    : storedSecrets(text, name, holding);
  return shifted(found, pos);
}

function pairSecrets(word: Piece, holding: Holding): Range[] | undefined {
  const [lead, name] = /^([\w.:[\]-]{1,200})=(?!=*$)/.exec(word.text) ?? [];
  if (!lead) return undefined;
  const list = /^(?:\w+=\{)?(?:\w+=[^\s,{}]*,)*\w+=[^\s,{}]*\}?$/;
  if (/[,{]\w+=/.test(word.text) && list.test(word.text)) {
    // `A=1,B=2` and `Variables={A=1}` are lists of pairs.
    return [...word.text.matchAll(/\b\w+=[^,{}]+/g)].flatMap(
      ({ 0: text, index }) =>
        pairSecrets({ text, pos: word.pos + index }, holding) ?? [],
    );
  }
  return valueSecrets(after(word, lead.length), holding, name);
}

/** The words after a store's last subcommand, if the command is that store. */
function wordsFor({ words: path }: Store, program: string, words: Piece[]) {
  if (!path[0]?.includes(program)) return undefined;
  let next = 0;
  for (const spellings of path.slice(1)) {
    const from = next;
    next =
      1 +
      words.findIndex((one, at) => at >= from && spellings.includes(one.text));
    if (next === 0) return undefined;
  }
  const runsOther = words
    .slice(0, next)
    .some(({ text }) => RUNS_OTHER.test(text));
  return runsOther && !path[1]?.includes("run") ? undefined : words.slice(next);
}

function storeSecrets({ takes }: Store, words: Piece[], input: () => Piece[]) {
  const isMarked = words.some(({ text }) => MARKS_SECRET.test(text));
  const holding =
    takes.includes("settings") && !isMarked ? "settings" : "secrets";
  const ofOption = (option: string, value: Piece) =>
    (/literal|set$|env/.test(option) && pairSecrets(value, holding)) ||
    valueSecrets(value, holding);
  const operands: Piece[] = [];
  const found = words.flatMap((word, at) => {
    const before = words[at - 1]?.text ?? "";
    if (before.startsWith("-") && takes.includes(before)) {
      return ofOption(before, word);
    }
    const [, lead, echoed] =
      /^([\w=-]*<\(echo (?:-n )?)([^\s$`;&|<>()]+)\)$/.exec(word.text) ?? [];
    if (lead && echoed) {
      return valueSecrets(
        unquoted({ text: echoed, pos: word.pos + lead.length }),
        holding,
      );
    }
    if (/^-\w[^=]/.test(word.text) && takes.includes(word.text.slice(0, 2))) {
      return valueSecrets(after(word, 2), holding);
    }
    if (/^--?[a-z]/i.test(word.text)) {
      const [option = ""] = word.text.split("=", 1);
      const hasValue = option !== word.text && takes.includes(option);
      return hasValue ? ofOption(option, after(word, option.length + 1)) : [];
    }
    const pair = takes.includes("pairs") && pairSecrets(word, holding);
    if (pair) return pair;
    if (/^-[^=]+$/.test(before) && !FLAG.test(before)) return [];
    const place = OPERANDS[operands.push(word) - 1] ?? "";
    const isValue = takes.includes(place) && word.text !== "-";
    return isValue ? valueSecrets(word, holding, operands.at(-2)?.text) : [];
  });
  const inputs = takes.includes("input") ? input() : [];
  return found.concat(
    inputs.flatMap(({ text, pos }) =>
      shifted(contentSecrets(text, holding), pos),
    ),
  );
}

const writtenTo = (file: string, pieces: Piece[]) =>
  pieces.flatMap(({ text, pos }) =>
    shifted(contentSecrets(text, "credentials", file), pos),
  );

/** In the expression of `sed`, only a new value with no pattern in it is a secret. */
function replacementSecrets({ text, pos }: Piece, isStored: boolean): Range[] {
  const [, lead = "", , name = "", value = ""] =
    /^(s([/|#,]).*\2(?:export )?(\w+) ?= ?"?)([\w+=.:@!%-]+)"?\2g?$/.exec(
      text.slice(0, 1000),
    ) ?? [];
  if (!isStored && !looksSecret(value)) return [];
  return shifted(storedSecrets(value, name, "credentials"), pos + lead.length);
}

/** As in `V=…; gh secret set A --body "$V"`. */
function carriedSecret({ value }: Assignment): Range[] {
  const { text, pos } =
    value.type === "Word" ? unquoted(value) : { text: "", pos: 0 };
  return /^[\w+=-]+$/.test(text) && looksRandom(text)
    ? [[pos, pos + text.length]]
    : [];
}

/** What the last of these commands stores. */
function pipelineSecrets(
  pipeline: readonly SyntaxNode[],
  depth: number,
): Range[] {
  const last = pipeline.at(-1);
  if (last?.type !== "Command" && last?.type !== "Redirected") return [];
  const output = outputOf(last.redirects);
  const file = output && isSecretFile(output) ? output : undefined;
  if (last.type === "Redirected") {
    return file ? writtenTo(file, printedBy([last.command])) : [];
  }
  const [program, words] = wordsOf(last);
  const input = () => [
    ...inputsOf(last.redirects),
    ...printedBy(pipeline.slice(0, -1)),
  ];
  for (const store of STORES) {
    const rest = wordsFor(store, program, words);
    if (rest) return storeSecrets(store, rest, input);
  }
  if (/^(?:(?:ba|z)?sh|ssh)$/.test(program) && depth < DEEPEST_SHELL) {
    return words.flatMap(({ text, pos }) =>
      shifted(commandSecrets(text, depth + 1), pos),
    );
  }
  const operands = words.filter(({ text }) => !text.startsWith("-"));
  const isSecret = ({ text }: Piece) => isSecretFile(text);
  if (program === "sed" && operands.some(isSecret)) {
    const isInPlace = words.some(({ text }) =>
      /^-(?:[Er]?i|-in-place)/.test(text),
    );
    return words.flatMap((word) => replacementSecrets(word, isInPlace));
  }
  if (program === "tee") {
    const isCopied = output && !file && output !== "/dev/null";
    const [first] = operands.every(isSecret) && !isCopied ? operands : [];
    return first ? writtenTo(first.text, input()) : [];
  }
  return file ? writtenTo(file, printedBy(pipeline)) : [];
}

export function commandSecrets(text: string, depth = 0): Range[] {
  if (!mayStore(text)) return [];
  const found: Range[][] = [];
  const namesStore = NAMES_STORE.test(text);
  function visit(
    node: SyntaxNode,
    isPiped: boolean,
    before: SyntaxNode[] = [],
  ) {
    // What `tee` writes also goes on to the next command, which may run it.
    const goesOn =
      isPiped && node.type === "Command" && wordsOf(node)[0] === "tee";
    if (!goesOn) found.push(pipelineSecrets([...before, node], depth));
    if (namesStore && node.type === "Assignment")
      found.push(carriedSecret(node));
    if (node.type === "Pipeline") {
      for (const [at, one] of node.commands.entries()) {
        const feeding = node.commands.slice(Math.max(0, at - LONGEST_PIPE), at);
        visit(one, isPiped || at < node.commands.length - 1, feeding);
      }
      // A mask never takes any of a substitution.
    } else if (node.type !== "CommandExpansion") {
      forEachChild(node, (child) => visit(child, isPiped));
    }
  }
  readScript(text, (tree) => visit(tree, false));
  return found.flat();
}
