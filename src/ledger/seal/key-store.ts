// The seal's two files in the data folder: `seal.key` has the signing key, and `seal.heads` has some
// of the heads that this machine has seen sealed.
import { createHmac, randomBytes, randomUUID } from "node:crypto";
import {
  existsSync,
  linkSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { prepareDataFolder } from "../../config/data-folder.ts";
import { SHORTEST_SEAL_KEY } from "../../config/settings.ts";
import { Refusal } from "../../refusal.ts";
import { shortHash } from "../../text/hash.ts";
import { formatHead, type Head, headIn } from "./chain.ts";

export interface Key {
  /** Tells keys apart without revealing them. */
  id: string;
  sign(text: string): string;
}

function keyOf(secret: string): Key {
  const sign = (text: string) =>
    createHmac("sha256", secret).update(text).digest("base64url").slice(0, 22);
  return { id: sign("key id").slice(0, 6), sign };
}

/** Keeps one head for each doubling of age, so a few dozen cover any history, and most are recent. */
function thinOut(heads: Head[]): Head[] {
  const inOrder = heads.toSorted((a, b) => b.count - a.count);
  const newest = inOrder[0]?.count ?? 0;
  const byAge = new Map(
    inOrder.map((head) => [Math.floor(Math.log2(newest - head.count)), head]),
  );
  return [...byAge.values()].reverse();
}

export class KeyStore {
  readonly dataDir: string;
  readonly #secret: string | undefined;
  readonly #address: string;
  readonly #keyFile: string;
  readonly #headsFile: string;

  /** `secret` is DESK_SEAL_KEY, and `address` is Redis's. */
  constructor(dataDir: string, secret?: string, address = "") {
    this.#address = shortHash(address);
    this.dataDir = dataDir;
    this.#secret = secret;
    this.#keyFile = join(dataDir, "seal.key");
    this.#headsFile = join(dataDir, "seal.heads");
  }

  /** Where the key comes from, for use in messages. */
  get source(): string {
    return this.#secret ? "DESK_SEAL_KEY" : this.#keyFile;
  }

  /** The file is read each time, so that a key that is put back takes effect at once. */
  key(): Key | undefined {
    if (this.#secret) return keyOf(this.#secret);
    return existsSync(this.#keyFile) ? this.#readKey() : undefined;
  }

  /** Creates the key if there is none. Linking fails if the file exists, so processes that race get one key. */
  ensureKey(): Key {
    const known = this.key();
    if (known) return known;
    const temp = this.#writeTempFile(`${randomBytes(32).toString("hex")}\n`);
    try {
      linkSync(temp, this.#keyFile);
    } catch (error) {
      if (!existsSync(this.#keyFile)) throw error;
    } finally {
      rmSync(temp);
    }
    return this.#readKey();
  }

  /** The saved heads, oldest first, and whether they were saved from the same Redis address. */
  readHeads(): { heads: Head[]; isSameAddress: boolean } {
    const file = this.#headsFile;
    const lines = existsSync(file)
      ? readFileSync(file, "utf8").split("\n")
      : [];
    const heads = lines.flatMap((line) => headIn(line) ?? []);
    return { heads, isSameAddress: lines[0] === this.#address };
  }

  saveHeads(heads: Head[]): void {
    const lines = [this.#address, ...thinOut(heads).map(formatHead), ""];
    renameSync(this.#writeTempFile(lines.join("\n"), false), this.#headsFile);
  }

  #readKey(): Key {
    const secret = readFileSync(this.#keyFile, "utf8").trim();
    if (secret.length >= SHORTEST_SEAL_KEY) return keyOf(secret);
    throw new Refusal(
      "invalid",
      `${this.#keyFile} is too short to be the seal's key. Put the key back or, if it is lost, remove the file and run \`desk ledger reseal\`.`,
    );
  }

  #writeTempFile(text: string, flush = true): string {
    if (!existsSync(this.dataDir)) prepareDataFolder(this.dataDir);
    const path = join(this.dataDir, `seal.${randomUUID()}.draft`);
    writeFileSync(path, text, { mode: 0o600, flush });
    return path;
  }
}
