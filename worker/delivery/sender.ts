import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  clearFault,
  raiseFault,
} from "../../src/operations/findings/faults.ts";
import { Copies, type Copy } from "../../src/operations/holds/copies.ts";
import { MINUTE, SECOND } from "../../src/time/duration.ts";
import type { Lease } from "../lease.ts";
import { faultKeyOf, faultOf } from "./faults.ts";
import { bringUpToDate, type Posting } from "./posting.ts";

/** How long a platform may fail to answer before that counts as a refusal. */
const PATIENCE = MINUTE;
export const LONGEST_WAIT = 5 * MINUTE;

export interface Failure {
  /** Whether it is on the desk, and another way should be tried. */
  isLasting: boolean;
  /** Whether the platform said no, rather than nothing. */
  isRefused: boolean;
  failingFor: number;
  retryIn: number;
}

/** Takes messages to one platform, keeps the notes of where they are, and puts failures on the desk. */
export class Sender {
  readonly context: Context;
  readonly platform: Platform;
  /** Both platforms limit how often a DM may be opened. */
  #dms = new Map<string, string>();
  #lease?: Lease;

  constructor(context: Context, platform: Platform) {
    this.context = context;
    this.platform = platform;
  }

  /** For one job. It sends nothing once the lease is lost. */
  under(lease: Lease): Sender {
    const sender = new Sender(this.context, this.platform);
    sender.#dms = this.#dms;
    sender.#lease = lease;
    return sender;
  }

  copiesOf(subject: string): Copies {
    return new Copies(this.context.ledger, this.platform.name, subject);
  }

  /** Undefined when the copy is as it should be. A rate limit is thrown, since it concerns the whole queue. */
  async deliver(copy: Copy, posting: Posting): Promise<Failure | undefined> {
    const before = { ...copy };
    const copies = this.copiesOf(posting.subject);
    const check = () => this.#lease?.check();
    const save = () => copies.save(copy, check).then(check);
    try {
      await bringUpToDate(this.platform, copy, {
        ...posting,
        save,
        open: () => this.#channelOf(copy),
      });
      if (copy.id && (copy.id !== before.id || copy.failingSince)) {
        await clearFault(
          this.context,
          faultKeyOf(this.context.config.team, this.platform.name, copy),
        );
      }
      copy.failingSince = undefined;
      return undefined;
    } catch (error) {
      if (!(error instanceof DeliveryError) || error.kind === "limited")
        throw error;
      return await this.#failed(copy, error);
    } finally {
      // A message that did go out must be remembered. All else may be stale.
      if (copy.id && copy.id !== before.id) await copies.save(copy);
      else await save();
    }
  }

  async #channelOf({ person, channel }: Copy): Promise<string | undefined> {
    if (!person) return channel;
    const chatId =
      this.context.config.team.people.get(person)?.chatIds[this.platform.name];
    if (!chatId) return undefined;
    const dm = this.#dms.get(chatId) ?? (await this.platform.openDm(chatId));
    this.#dms.set(chatId, dm);
    return dm;
  }

  async #failed(copy: Copy, error: DeliveryError): Promise<Failure> {
    const { context, platform } = this;
    if (!copy.failingSince) {
      context.log.warn(
        { to: copy.person ?? copy.channel },
        `A message was not delivered, and will be tried again. ${error.message}`,
      );
    }
    copy.failingSince ??= Date.now();
    const failingFor = Date.now() - copy.failingSince;
    const isRefused = error.kind !== "unsure" && error.kind !== "busy";
    const isLasting = isRefused || failingFor >= PATIENCE;
    if (isLasting)
      await raiseFault(
        context,
        faultOf(context.config.team, platform, copy, error.message),
      );
    // A platform may ban an address that keeps making forbidden requests.
    const wait = isRefused
      ? Math.max(failingFor, 3 * SECOND)
      : Math.max(failingFor / 2, SECOND);
    return {
      isLasting,
      isRefused,
      failingFor,
      retryIn: Math.max(Math.min(wait, LONGEST_WAIT), error.retryAfter ?? 0),
    };
  }
}
