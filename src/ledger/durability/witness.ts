// What this machine knows of the ledger, kept outside Redis, as the names of empty files. A name
// cannot be half written, and processes that share the folder cannot overwrite each other.
//
// A restore of the data folder can put back any state of it exactly, so each file has a twin in a
// folder of the user's, which that restore does not touch.
import { randomUUID } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { shortHash } from "../../text/hash.ts";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";

/** A file that was made this long after its name was chosen is a copy. */
const COPIED_AFTER = 2 * SECOND;

/** An entry that was acknowledged, and so must be in the ledger. */
export interface Mark {
  entry: string;
  /** The files to remove once a later mark takes its place. */
  paths?: string[];
}

function namesIn(folder: string | undefined, kind: string): string[] {
  const names = folder && existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.startsWith(`${kind}_`));
}

function marksIn(folder: string | undefined) {
  return namesIn(folder, "mark").flatMap((name) => {
    const [, address, ledger, entry = "", namedAt, inode] = name.split("_");
    if (!/^\d+-\d+$/.test(entry)) return [];
    const path = join(folder ?? "", name);
    return { address, ledger, entry, namedAt: Number(namedAt), inode, path };
  });
}

type MarkFile = ReturnType<typeof marksIn>[number];

const idFileIn = (dataDir: string) => join(dataDir, "witness", "id");

/** Tells data folders apart. One that no witness has used yet goes by "new". */
export function dataFolderId(dataDir: string): string {
  const file = idFileIn(dataDir);
  return existsSync(file) ? readFileSync(file, "utf8") : "new";
}

export class Witness {
  /** The same for every process that shares the folder. */
  readonly id: string = randomUUID();
  readonly #folder: string | undefined;
  readonly #address: string;
  readonly #isBesideRedis: boolean;
  readonly #folderId: string = "";
  #twinFolder: string | undefined;

  /** With no data folder it keeps nothing. One that holds Redis's files too can be restored with them. */
  constructor(
    dataDir: string | undefined,
    address: string,
    { isBesideRedis = false } = {},
  ) {
    // Passwords change.
    this.#address = shortHash(address.replace(/\/\/.*@|\?.*/g, ""));
    this.#isBesideRedis = isBesideRedis;
    if (!dataDir) return;
    this.#folder = join(dataDir, "witness");
    this.checkWritable();
    const idFile = idFileIn(dataDir);
    try {
      writeFileSync(idFile, this.id, { flag: "wx" });
    } catch (error) {
      if (!existsSync(idFile)) throw error;
    }
    this.#folderId = readFileSync(idFile, "utf8");
    // A copy of the folder is another witness: it knows only what the backup knew.
    this.id = `${this.#folderId} ${statSync(idFile).birthtimeMs}`;
  }

  /** The twins go by the data folder's id, so a new folder in the place of a removed one starts afresh. */
  keepTwinsIn(userFolder: string): void {
    if (!this.#folder) return;
    const folder = join(userFolder, "witness", shortHash(this.#folderId));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    this.#twinFolder = folder;
  }

  get #folders(): string[] {
    return [this.#folder, this.#twinFolder].flatMap((folder) => folder ?? []);
  }

  checkWritable(): void {
    for (const folder of this.#folders) {
      // A data folder that has gone, as with its disk, is not made again.
      const recursive = folder === this.#twinFolder;
      if (!existsSync(folder)) mkdirSync(folder, { recursive, mode: 0o700 });
      accessSync(folder, constants.W_OK);
    }
  }

  /** Those of this ledger wherever it is, and of any that was at its address. */
  marks(ledger: string): Mark[] {
    const own = marksIn(this.#folder)
      .filter((one) => one.address === this.#address || one.ledger === ledger)
      .map((one) => {
        const copiedAt = this.#isBesideRedis && this.#copiedAt(one);
        // A copy may be an old one, so it stands for an entry that no ledger has, from the time of the copying.
        const entry = copiedAt ? `${copiedAt}-999999` : one.entry;
        return { entry, paths: [one.path] };
      });
    return [...own, ...this.#twins(ledger)];
  }

  /**
   * A backup that is opened at another address must answer for what the original acknowledged.
   * What it does from then on is no concern of the original's.
   */
  #twins(ledger: string): Mark[] {
    const all = marksIn(this.#twinFolder);
    const here = all.filter(({ address }) => address === this.#address);
    if (here.length > 0)
      return here.map(({ entry, path }) => ({ entry, paths: [path] }));
    const formerly = marksIn(this.#folder).map(({ address }) => address);
    return all
      .filter((one) => one.ledger === ledger && formerly.includes(one.address))
      .map(({ entry }) => ({ entry }));
  }

  add(ledger: string, entry: string): Mark {
    const parts = [this.#address, ledger, entry, Date.now(), this.#inode()];
    return { entry, paths: this.#touch(`mark_${parts.join("_")}`) };
  }

  remove({ paths = [] }: Mark): void {
    for (const path of paths) rmSync(path, { force: true });
  }

  addRevoked(tokenHash: string): void {
    this.#touch(`revoked_${tokenHash}`);
  }

  revoked(): string[] {
    const names = this.#folders.flatMap((one) => namesIn(one, "revoked"));
    return [...new Set(names)].map((name) => name.slice("revoked_".length));
  }

  /** Makes what was added outlast a loss of power. */
  readonly sync = coalesce(async () => {
    if (process.platform === "win32") return;
    const syncs = this.#folders.map(async (path) => {
      const folder = await open(path);
      await folder.sync().finally(() => folder.close());
    });
    await Promise.all(syncs);
  });

  /** Tells of a restore that took the twins too, or that is on another machine. */
  #copiedAt({ path, namedAt, inode }: MarkFile): number | undefined {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) return undefined;
    // A copy can keep its birth time, but not its change time. A chmod moves that too, but leaves the folder's inode.
    const isInOtherFolder = inode !== undefined && inode !== this.#inode();
    const madeAt = isInOtherFolder ? found.ctimeMs : found.birthtimeMs;
    return madeAt > namedAt + COPIED_AFTER ? Math.floor(madeAt) : undefined;
  }

  #inode(): string {
    return this.#folder ? String(statSync(this.#folder).ino) : "";
  }

  #touch(name: string): string[] {
    if (this.#twinFolder) mkdirSync(this.#twinFolder, { recursive: true });
    const paths = this.#folders.map((folder) => join(folder, name));
    for (const path of paths) writeFileSync(path, "");
    return paths;
  }
}
