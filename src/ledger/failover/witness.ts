// What this machine knows of the ledger, kept outside Redis, as the names of empty files. A name
// cannot be half written, and processes that share the folder cannot overwrite each other.
import { randomUUID } from "node:crypto";
import {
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
import { inRounds } from "../../time/rounds.ts";

/** An entry that was acknowledged, and so must be in the ledger. */
export interface Mark {
  entry: string;
  file: string;
}

export class Witness {
  /** The same for every process that shares the folder. */
  readonly id: string = randomUUID();
  readonly #folder: string | undefined;
  readonly #address: string;

  /** With no data folder it keeps nothing. */
  constructor(dataDir: string | undefined, address: string) {
    this.#address = shortHash(address);
    if (!dataDir) return;
    this.#folder = join(dataDir, "witness");
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const idFile = join(this.#folder, "id");
    try {
      writeFileSync(idFile, this.id, { flag: "wx" });
    } catch (error) {
      if (!existsSync(idFile)) throw error;
    }
    // A copy of the folder is another witness: it knows only what the backup knew.
    this.id = `${readFileSync(idFile, "utf8")} ${this.#bornAt()}`;
  }

  /**
   * For a folder that holds Redis's files too. If it is a copy, it may be an old one, so it gets a
   * mark that no ledger has, from the time of the copying.
   */
  doubtIfCopied(): void {
    const bornAt = this.#bornAt();
    const own = `born_${bornAt}`;
    const others = this.#named("born").filter((name) => name !== own);
    if (others.length > 0) this.add(this.markOf("", `${bornAt}-999999`));
    this.#touch(own);
    for (const name of others) this.remove(name);
  }

  /** Those of this ledger wherever it is, and of any that was at its address. */
  marks(ledger: string): Mark[] {
    return this.#named("mark").flatMap((file) => {
      const [, address, itsLedger, entry = ""] = file.split("_");
      const isOurs = address === this.#address || itsLedger === ledger;
      return isOurs && /^\d+-\d+$/.test(entry) ? { entry, file } : [];
    });
  }

  markOf(ledger: string, entry: string): Mark {
    return { entry, file: `mark_${this.#address}_${ledger}_${entry}` };
  }

  add({ file }: Mark): void {
    this.#touch(file);
  }

  remove(file: string): void {
    if (this.#folder) rmSync(join(this.#folder, file), { force: true });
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

  #bornAt(): number {
    const file = this.#folder && statSync(join(this.#folder, "id"));
    return file ? Math.floor(file.birthtimeMs) : 0;
  }

  #named(kind: string): string[] {
    const names = this.#folder ? readdirSync(this.#folder) : [];
    return names.filter((name) => name.startsWith(`${kind}_`));
  }

  #touch(name: string): void {
    if (this.#folder) writeFileSync(join(this.#folder, name), "");
  }
}
