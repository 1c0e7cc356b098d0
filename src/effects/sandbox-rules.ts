// Turns policies/catalogue/sandbox.yaml, and a policy's `sandbox` key, into the rules that a hook applies.
import micromatch from "micromatch";
import type { SandboxRules } from "../calls/plan.ts";
import { readCatalogue, wordsPattern } from "../input/catalogue.ts";
import { isCredentialName } from "../secrets/names.ts";
import { FILES, OTHER_FILES, TOKEN } from "../secrets/vocabulary.ts";

type Paths = "temp" | "other-caches" | "guarded" | "gate" | "hidden";
type Words =
  "sockets" | "unsearched" | "filtered" | "plain-programs" | "privileged";

export const SANDBOX = readCatalogue<
  Record<Paths, string[]> &
    Record<Words, string> & {
      caches: Record<string, string[]>;
      variables: Record<"removed" | "passed" | "configuring", string>;
      delegated: Record<
        "programs" | "git" | "git-checkout" | "git-signing" | "unless",
        string
      >;
      "task-files": Record<string, string>;
    }
>("sandbox");

/** A policy's `sandbox` key. Under `read` and `hide`, `$NAME` is a variable of the environment. */
export type SandboxSettings = Record<"write" | "read" | "hide", string[]>;

// The library leaves `${…}` alone, as a shell does, so the dollar sign is set aside.
const expanded = (paths: string[]) =>
  paths
    .flatMap((path) =>
      micromatch.braces(path.replaceAll("$", "%"), { expand: true }),
    )
    .map((path) => path.replaceAll("%", "$"));

const REMOVED = new RegExp(`^${wordsPattern(SANDBOX.variables.removed)}$`);

const SHIPPED = {
  caches: Object.fromEntries(
    Object.entries(SANDBOX.caches).map(([program, paths]) => [
      program,
      expanded(paths),
    ]),
  ),
  temp: expanded(SANDBOX.temp),
  writable: expanded(SANDBOX["other-caches"]),
  guarded: expanded(SANDBOX.guarded),
  gate: expanded(SANDBOX.gate),
  hidden: expanded(SANDBOX.hidden),
  filtered: expanded([SANDBOX.filtered]),
  patterns: {
    credentialFile: FILES.source,
    otherFile: OTHER_FILES.source,
    token: TOKEN.source,
    socket: `^/run/user/|[/.-]${wordsPattern(SANDBOX.sockets)}\\b`,
    unsearched: `^${wordsPattern(SANDBOX.unsearched)}$`,
    configuringVariable: `^${wordsPattern(SANDBOX.variables.configuring)}$`,
    passedVariable: `^${wordsPattern(SANDBOX.variables.passed)}$`,
  },
};

const isVariable = (item: string) => /^\$\w+$/.test(item);
const pathsIn = (items: string[]) => items.filter((one) => !isVariable(one));
const namesIn = (items: string[]) =>
  items.filter(isVariable).map((one) => one.slice(1));

/** `variables` are the names in the agent's environment. */
export function sandboxRules(
  { write, read, hide }: SandboxSettings,
  desk: SandboxRules["desk"],
  variables: string[],
): SandboxRules {
  const isSecret = (name: string) =>
    isCredentialName(name) || REMOVED.test(name);
  return {
    ...SHIPPED,
    writable: [...SHIPPED.writable, ...write],
    alsoHidden: pathsIn(hide),
    opened: write,
    readable: [...pathsIn(read), ...write],
    desk,
    secretVariables: variables.filter(isSecret),
    hiddenVariables: namesIn(hide),
    keptVariables: namesIn(read),
  };
}
