// What this machine knows of the ledger, kept outside Redis, as the names of empty files. A name
// cannot be half written, and processes that share the folder cannot overwrite each other.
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
import { SECOND } from "../../time/duration.ts";
import { inRounds } from "../../time/rounds.ts";

/** A file that was made this long after its name was chosen is a copy. */
const COPIED_AFTER = 2 * SECOND;

/** An entry that was acknowledged, and so must be in the ledger. */
export interface Mark {
  entry: string;
  file?: string;
}

export class Witness {
  /** The same for every process that shares the folder. */
  readonly id: string = randomUUID();
  readonly #folder: string | undefined;
  readonly #address: string;
  readonly #isBesideRedis: boolean;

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
    const idFile = join(this.#folder, "id");
    try {
      writeFileSync(idFile, this.id, { flag: "wx" });
    } catch (error) {
      if (!existsSync(idFile)) throw error;
    }
    // A copy of the folder is another witness: it knows only what the backup knew.
    this.id = `${readFileSync(idFile, "utf8")} ${statSync(idFile).birthtimeMs}`;
  }

  checkWritable(): void {
    if (!this.#folder) return;
    if (!existsSync(this.#folder)) mkdirSync(this.#folder, { mode: 0o700 });
    accessSync(this.#folder, constants.W_OK);
  }

  /** Those of this ledger wherever it is, and of any that was at its address. */
  marks(ledger: string): Mark[] {
    return this.#named("mark").flatMap((file) => {
      const [, address, itsLedger, entry = "", namedAt] = file.split("_");
      const isOurs = address === this.#address || itsLedger === ledger;
      if (!isOurs || !/^\d+-\d+$/.test(entry)) return [];
      const madeAt = this.#isBesideRedis ? this.#madeAt(file) : 0;
      // A copy may be an old one, so it stands for an entry that no ledger has, from the time of the copying.
      const isCopy = madeAt > Number(namedAt) + COPIED_AFTER;
      return { entry: isCopy ? `${madeAt}-999999` : entry, file };
    });
  }

  add(ledger: string, entry: string): Mark {
    const file = `mark_${this.#address}_${ledger}_${entry}_${Date.now()}`;
    this.#touch(file);
    return { entry, file };
  }

  remove({ file }: Mark): void {
    if (this.#folder && file) rmSync(join(this.#folder, file), { force: true });
  }

  addRevoked(tokenHash: string): void {
    this.#touch(`revoked_${tokenHash}`);
  }

  revoked(): string[] {
    return this.#named("revoked").map((name) => name.slice("revoked_".length));
  }

  /** Makes what was added outlast a loss of power. */
  readonly sync = inRounds(async () => {
    if (!this.#folder || process.platform === "win32") return;
    const folder = await open(this.#folder);
    await folder.sync().finally(() => folder.close());
  });

  #madeAt(file: string): number {
    const found = statSync(join(this.#folder ?? "", file), {
      throwIfNoEntry: false,
    });
    return Math.floor(found?.birthtimeMs ?? 0);
  }

  #named(kind: string): string[] {
    const isThere = this.#folder && existsSync(this.#folder);
    const names = isThere ? readdirSync(this.#folder) : [];
    return names.filter((name) => name.startsWith(`${kind}_`));
  }

  #touch(name: string): void {
    if (this.#folder) writeFileSync(join(this.#folder, name), "");
  }
}
