// Keeps high-water marks and token revocations on disk, in `witness/` under the data folder. Each is
// the name of an empty file: a name cannot be half written, and processes that share the folder
// cannot overwrite each other's.
//
//   mark_ADDRESS_LEDGER_ENTRY_TIME_INODE
//   revoked_TOKENHASH
//
// Restoring the data folder from a backup would restore old marks along with the old ledger. So each
// file is also written to a second folder, in the user's state directory.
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

/** A file that was created this long after the time in its name is a copy. */
const COPY_THRESHOLD_MS = 2 * SECOND;

export interface Mark {
  /** The id of a ledger entry that was acknowledged. */
  entry: string;
  /** The files to remove once a later mark replaces this one. */
  paths?: string[];
}

function namesIn(folder: string | undefined, prefix: string): string[] {
  const names = folder && existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.startsWith(prefix));
}

function markFilesIn(folder: string | undefined) {
  return namesIn(folder, "mark_").flatMap((name) => {
    const [, address, ledger, entry = "", namedAt, inode] = name.split("_");
    if (!/^\d+-\d+$/.test(entry)) return [];
    const path = join(folder ?? "", name);
    return { address, ledger, entry, namedAt: Number(namedAt), inode, path };
  });
}

type MarkFile = ReturnType<typeof markFilesIn>[number];

const idFileIn = (dataDir: string) => join(dataDir, "witness", "id");

/** Tells data folders apart. It is "new" for one that no process has used yet. */
export function dataFolderId(dataDir: string): string {
  const file = idFileIn(dataDir);
  return existsSync(file) ? readFileSync(file, "utf8") : "new";
}

export class MarkFiles {
  /** The same for all processes that share the data folder, and so know the same marks. */
  readonly machineId: string = randomUUID();
  readonly #folder: string | undefined;
  readonly #folderId: string = "";
  readonly #address: string;
  readonly #isEmbedded: boolean;
  #secondFolder: string | undefined;

  /**
   * With no data folder, nothing is saved. `isEmbedded` says that Redis's own files are in the data
   * folder too, so that restoring the folder restores the ledger.
   */
  constructor(
    dataDir: string | undefined,
    address: string,
    { isEmbedded = false } = {},
  ) {
    // Leave out the password and the options, which can change while the server stays the same.
    this.#address = shortHash(address.replace(/\/\/.*@|\?.*/g, ""));
    this.#isEmbedded = isEmbedded;
    if (!dataDir) return;
    this.#folder = join(dataDir, "witness");
    this.checkWritable();
    const idFile = idFileIn(dataDir);
    try {
      writeFileSync(idFile, randomUUID(), { flag: "wx" });
    } catch (error) {
      if (!existsSync(idFile)) throw error;
    }
    this.#folderId = readFileSync(idFile, "utf8");
    // A copy of the folder counts as another machine, since it knows only what the backup knew.
    this.machineId = `${this.#folderId} ${statSync(idFile).birthtimeMs}`;
  }

  /** The second folder is named after the data folder's id, so a new data folder starts with no marks. */
  addSecondFolder(stateDir: string): void {
    if (!this.#folder) return;
    const folder = join(stateDir, "witness", shortHash(this.#folderId));
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    this.#secondFolder = folder;
  }

  checkWritable(): void {
    for (const folder of this.#folders) {
      // Never recreate the data folder itself: its disk may have been unmounted.
      const recursive = folder === this.#secondFolder;
      if (!existsSync(folder)) mkdirSync(folder, { recursive, mode: 0o700 });
      accessSync(folder, constants.W_OK);
    }
  }

  /** The marks of this ledger at any address, and of any ledger at this address. */
  read(ledger: string): Mark[] {
    const marks = markFilesIn(this.#folder)
      .filter((one) => one.address === this.#address || one.ledger === ledger)
      .map((one) => {
        // A copied mark may come from an old backup. To have that recorded as a loss, it is read as
        // an entry that no ledger has, from the time of the copy.
        const copiedAt = this.#isEmbedded && this.#copiedAt(one);
        const entry = copiedAt ? `${copiedAt}-999999` : one.entry;
        return { entry, paths: [one.path] };
      });
    return [...marks, ...this.#readSecondFolder(ledger)];
  }

  add(ledger: string, entry: string): Mark {
    const parts = [this.#address, ledger, entry, Date.now(), this.#inode()];
    return { entry, paths: this.#createFile(`mark_${parts.join("_")}`) };
  }

  remove({ paths = [] }: Mark): void {
    for (const path of paths) rmSync(path, { force: true });
  }

  addRevoked(tokenHash: string): void {
    this.#createFile(`revoked_${tokenHash}`);
  }

  /** The hashes of the tokens that were revoked on this machine. */
  revoked(): string[] {
    const names = this.#folders.flatMap((one) => namesIn(one, "revoked_"));
    return [...new Set(names)].map((name) => name.slice("revoked_".length));
  }

  /** Syncs the folders to disk, so that their new files survive a power cut. */
  readonly sync = coalesce(async () => {
    if (process.platform === "win32") return;
    const syncs = this.#folders.map(async (path) => {
      const folder = await open(path);
      await folder.sync().finally(() => folder.close());
    });
    await Promise.all(syncs);
  });

  get #folders(): string[] {
    return [this.#folder, this.#secondFolder].flatMap((folder) => folder ?? []);
  }

  /**
   * A data folder shares its second folder with its copies. A copy that is opened at a new address
   * must have what the original acknowledged, so it reads the original's marks but never removes
   * them. The original ignores the marks that the copy adds.
   */
  #readSecondFolder(ledger: string): Mark[] {
    const all = markFilesIn(this.#secondFolder);
    const here = all.filter(({ address }) => address === this.#address);
    if (here.length > 0)
      return here.map(({ entry, path }) => ({ entry, paths: [path] }));
    const earlier = markFilesIn(this.#folder).map(({ address }) => address);
    return all
      .filter((one) => one.ledger === ledger && earlier.includes(one.address))
      .map(({ entry }) => ({ entry }));
  }

  /** When the file was copied, if it is a copy. This catches a restore that the second folder cannot. */
  #copiedAt({ path, namedAt, inode }: MarkFile): number | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    // Some tools keep a copy's birth time, and none keeps its change time. But chmod moves the change
    // time too, so it counts only if the folder's inode has changed as well.
    const isInOtherFolder = inode !== undefined && inode !== this.#inode();
    const madeAt = isInOtherFolder ? stats.ctimeMs : stats.birthtimeMs;
    const isCopy = madeAt > namedAt + COPY_THRESHOLD_MS;
    return isCopy ? Math.floor(madeAt) : undefined;
  }

  #inode(): string {
    return this.#folder ? String(statSync(this.#folder).ino) : "";
  }

  #createFile(name: string): string[] {
    if (this.#secondFolder) mkdirSync(this.#secondFolder, { recursive: true });
    const paths = this.#folders.map((folder) => join(folder, name));
    for (const path of paths) writeFileSync(path, "");
    return paths;
  }
}
