// The two records that the rest of this folder fills in: one for a command line, and one for each command in it.
import { maskText } from "../../calls/masking.ts";
import type { Loss, ScriptFile } from "../../calls/plan.ts";
import type { Location } from "../../shell/state.ts";
import { GAP, isKnown, type Value } from "../../shell/value.ts";
import { shorten } from "../../text/shorten.ts";
import type { Catalogue, CommandRole } from "../catalogue/entry.ts";
import { shippedCatalogue } from "../catalogue/shipped.ts";
import type { CallContext } from "../context.ts";
import {
  type Effect,
  type EffectOrGate,
  type OutsidePath,
  type Part,
  PLAIN_WORDS,
} from "../effect.ts";
import { isForceful } from "../gravity.ts";
import { type Place, placeOf, resolved, rootOf } from "../place.ts";
import type { Target } from "../targets/target.ts";
import type { Arguments } from "./arguments.ts";

const MAX_SHOWN = 60;
const MAX_MASKED = 4096;
/** Loops, functions and variables can grow without end, so the work on a line is limited, in characters. */
const BASE_WORK = 200_000;
const WORK_PER_CHARACTER = 16;

/** A value as it may appear on a card and in the ledger: masked, short and on one line. */
export function shown(value: Value | string, maxLength = MAX_SHOWN): string {
  const text = typeof value === "string" ? value : value.text;
  if (text.length > MAX_MASKED) return "…";
  const line = maskText(text.replaceAll(GAP, "…")).replace(/\s+/g, " ");
  return shorten(line, maxLength);
}

/** A line is read for its effects, or to list its commands for patterns: as they are written, or expanded. */
export type Purpose = "effects" | "written-commands" | "expanded-commands";

/** Something that a line has moved or linked to another path. */
export interface Move {
  from: string;
  to: string;
}

/** What has been found out about one command line so far. */
export class Line {
  readonly context: CallContext;
  readonly catalogue: Catalogue;
  readonly start: Location;
  /** The workspace's root, if the call has a workspace. */
  readonly root: string | undefined;
  /** The workspace's root. With no workspace, the folder where the line starts stands for it. */
  readonly project: string;
  readonly purpose: Purpose;
  readonly commands: Command[] = [];
  /** The content of each file that it writes, in case it goes on to run the file. */
  readonly writtenFiles = new Map<string, Value>();
  readonly createdFolders = new Set<string>();
  /** Each change of branch, with the folder in which it happens. */
  readonly checkouts: Location[] = [];
  readonly losses: Loss[] = [];
  readonly moves: Move[] = [];
  /** The folders of the agent's own notes that it changes. */
  readonly changedNotes = new Set<string>();
  /** It runs shell text that cannot be seen or parsed. */
  hidesCommands = false;
  readonly #work: { left: number };

  /** A line that another one sends to a host uses up the work of that `outer` line. */
  constructor(
    text: string,
    context: CallContext,
    purpose: Purpose,
    outer?: Line,
  ) {
    this.context = context;
    this.catalogue = context.catalogue ?? shippedCatalogue();
    const cwd = resolved(".", context);
    this.start = { cwd, branch: context.workspace?.branch };
    this.root = rootOf(context);
    this.project = this.root ?? cwd;
    this.purpose = purpose;
    const left = BASE_WORK + WORK_PER_CHARACTER * text.length;
    this.#work = outer ? outer.#work : { left };
  }

  /** Throws a RangeError, as a stack overflow does, once the line has taken too much work. */
  spend(work: number): void {
    this.#work.left -= work;
    if (this.#work.left < 0) throw new RangeError("too much work");
  }
}

/** Follows what a command runs. It is passed in because following a command leads back to the code that called it. */
export interface Runner {
  command(parent: Command, words: Value[], role: CommandRole): void;
  shell(parent: Command, text: Value, args: Value[]): void;
}

/** One command in one folder, and the effects that it has been found to have. */
export class Command {
  readonly line: Line;
  readonly runner: Runner;
  location: Location;
  /** Its standard input. */
  readonly input: Value | undefined;
  /** Its program and subcommand, such as `git push`. */
  name: string | undefined;
  /** The `NAME=value` words before its program. */
  assignments: Value[] = [];
  /** Its program and arguments. */
  words: Value[] = [];
  /** Its program's name in the catalogue: `python` for `python3.12`. */
  program?: string;
  /** Its words as the catalogue sorts them. Absent if the catalogue lacks its program. */
  args?: Arguments;
  /** The words in the role of `host`. */
  servers: Value[] = [];
  /** For `git push`: the branches that it sends, unless it overwrites or deletes them. */
  readonly pushes: { branch: string; isProtected: boolean }[] = [];
  /** For ssh, scp and rsync: the host, if the command does only plain work there. */
  host?: Target;
  readonly outsidePaths: OutsidePath[] = [];
  /** It is `outside` for another reason than its `outsidePaths`. */
  sendsOutside = false;
  /** It is a task of the project, as `lint` is in `yarn lint`. */
  isTask = false;
  readsFile = false;
  /** The first file that it reads that is, or could be, outside the project. */
  outsideFile?: Value;
  readonly scripts: ScriptFile[] = [];
  readonly #effects = new Map<EffectOrGate, string | undefined>();
  #isReadable = true;
  #isOnlyUnlisted = true;

  constructor(line: Line, runner: Runner, location: Location, input?: Value) {
    this.line = line;
    this.runner = runner;
    this.location = location;
    this.input = input;
    line.commands.push(this);
  }

  /** Adds an effect. A card shows its first description, unless a later one is worse. */
  add(effect: EffectOrGate, description?: string): void {
    if (effect === "unknown") this.#isOnlyUnlisted = false;
    if (effect === "outside") this.sendsOutside = true;
    const first = this.#effects.get(effect);
    const isWorse = isForceful(description) && !isForceful(first);
    this.#effects.set(effect, isWorse ? description : (first ?? description));
  }

  /** Adds `outside` for a file or folder of this machine, which a grant for its checkout can cover. */
  worksOutside(outside: OutsidePath, description: string): void {
    this.outsidePaths.push(outside);
    this.#effects.set("outside", this.#effects.get("outside") ?? description);
  }

  /** Turns its `destroy` into an `edit`, since a checkpoint holds all that it would lose. */
  markReversible(): void {
    if (this.#effects.delete("destroy")) this.add("edit");
  }

  /**
   * Adds `unknown` for a program or code that the catalogue cannot see into. A sandbox can contain that,
   * unless its words are risky. Without `keepsName`, no grant can be offered for more like it.
   */
  unlisted(description: string, { isRisky = false, keepsName = false }): void {
    const wasOnlyUnlisted = this.#isOnlyUnlisted;
    this.add("unknown", description);
    this.#isOnlyUnlisted = wasOnlyUnlisted && !isRisky;
    this.#isReadable &&= keepsName;
  }

  /** Adds `unknown`. The command also loses its name, so that no grant can be offered for more like it. */
  unreadable(description: string): void {
    this.#isReadable = false;
    this.add("unknown", description);
  }

  has(effect: EffectOrGate): boolean {
    return this.#effects.has(effect);
  }

  get onlyReads(): boolean {
    return this.#effects.size === 1 && this.has("read");
  }

  runs(words: Value[], role: CommandRole = "command"): void {
    this.runner.command(this, words, role);
  }

  runsShell(text: Value, args: Value[] = []): void {
    this.runner.shell(this, text, args);
  }

  /** Give undefined if the branch is not known, or if none is checked out. */
  checksOut(branch: string | undefined): void {
    this.line.checkouts.push({ cwd: this.location.cwd, branch });
  }

  pathOf(text: string): string {
    const { workspace } = this.line.context;
    return resolved(text, { cwd: this.location.cwd, workspace });
  }

  placesOf(text: string): Place[] {
    const { workspace } = this.line.context;
    return placeOf(text, { cwd: this.location.cwd, workspace });
  }

  /** What the line has written to this file so far. */
  contentOf(path: string): Value | undefined {
    return this.line.writtenFiles.get(this.pathOf(path));
  }

  isIn(place: Place, path: string): boolean {
    return this.placesOf(path).includes(place);
  }

  /** Undefined for a command with no effect of its own, which is true of most wrappers. */
  toPart(): Part | undefined {
    if (this.#effects.size === 0) return undefined;
    const touchesGate = this.has("gate");
    const says: Part["says"] = {};
    for (const [effect, description] of this.#effects) {
      if (effect === "read" && this.#effects.size > 1) continue;
      if (effect === "system" && touchesGate) continue;
      says[effect === "gate" ? "system" : effect] =
        description ?? PLAIN_WORDS[effect];
    }
    const effects = (Object.keys(says) as Effect[]).sort();
    const part: Part = { effects, says, touchesGate };
    if (this.has("unknown") && this.#isOnlyUnlisted) part.isUnlisted = true;
    if (!this.#isReadable || !this.name) return part;
    part.name = this.name;
    const words = [...this.assignments, ...this.words];
    if (!this.input && words.every(isKnown))
      part.words = words.map(({ text }) => text);
    return part;
  }
}
