// What the seal keeps outside Redis: its key, and heads that this machine has seen sealed.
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
  /** Tells keys apart, and gives none away. */
  id: string;
  sign(text: string): string;
}

function keyOf(secret: string): Key {
  const sign = (text: string) =>
    createHmac("sha256", secret).update(text).digest("base64url").slice(0, 22);
  return { id: sign("key id").slice(0, 6), sign };
}

/** The oldest of each doubling of age, so that few heads cover a long history, closely at its end. */
function thinned(heads: Head[]): Head[] {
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

  /** Where the key is looked for, for messages. */
  get source(): string {
    return this.#secret ? "DESK_SEAL_KEY" : this.#keyFile;
  }

  /** Read anew each time, so that a key that is put back counts at once. */
  key(): Key | undefined {
    if (this.#secret) return keyOf(this.#secret);
    return existsSync(this.#keyFile) ? this.#readKey() : undefined;
  }

  /** Makes one unless there is one. Of processes that race, all get the first one's. */
  ensureKey(): Key {
    const known = this.key();
    if (known) return known;
    const draft = this.#draft(`${randomBytes(32).toString("hex")}\n`);
    try {
      linkSync(draft, this.#keyFile);
    } catch (error) {
      if (!existsSync(this.#keyFile)) throw error;
    } finally {
      rmSync(draft);
    }
    return this.#readKey();
  }

  /** The heads, oldest first, and whether they were seen at this address. */
  recall(): { heads: Head[]; isFromHere: boolean } {
    const file = this.#headsFile;
    const lines = existsSync(file)
      ? readFileSync(file, "utf8").split("\n")
      : [];
    const heads = lines.flatMap((line) => headIn(line) ?? []);
    return { heads, isFromHere: lines[0] === this.#address };
  }

  remember(heads: Head[]): void {
    const lines = [this.#address, ...thinned(heads).map(formatHead), ""];
    renameSync(this.#draft(lines.join("\n"), false), this.#headsFile);
  }

  #readKey(): Key {
    const secret = readFileSync(this.#keyFile, "utf8").trim();
    if (secret.length >= SHORTEST_SEAL_KEY) return keyOf(secret);
    throw new Refusal(
      "invalid",
      `${this.#keyFile} is too short to be the seal's key. Put the key back or, if it is lost, remove the file and run \`desk ledger reseal\`.`,
    );
  }

  #draft(text: string, flush = true): string {
    if (!existsSync(this.dataDir)) prepareDataFolder(this.dataDir);
    const path = join(this.dataDir, `seal.${randomUUID()}.draft`);
    writeFileSync(path, text, { mode: 0o600, flush });
    return path;
  }
}
