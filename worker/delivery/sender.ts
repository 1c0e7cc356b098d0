import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  clearFault,
  raiseFault,
} from "../../src/operations/findings/faults.ts";
import { Copies, type Copy } from "../../src/operations/holds/copies.ts";
import { MINUTE, SECOND } from "../../src/time/duration.ts";
import { Lease } from "../lease.ts";
import { undeliveredFault, undeliveredKey } from "./faults.ts";
import { bringUpToDate, type Posting } from "./posting.ts";

/** How long a platform may fail to answer before that is treated like a refusal. */
const OUTAGE_TIMEOUT_MS = MINUTE;
export const MAX_RETRY_DELAY_MS = 5 * MINUTE;

export interface Failure {
  /** Whether it has been put on the desk. The caller should then try another route. */
  isLasting: boolean;
  /** Whether the platform said no, as opposed to not answering. */
  isRefused: boolean;
  failingFor: number;
  retryIn: number;
}

/** The DM channel of each chat id. It is cached because platforms limit how often a DM may be opened. */
const dmChannels = new WeakMap<Platform, Map<string, string>>();

/**
 * Sends the messages of one job to one platform, stores where they are, and puts failures on the desk.
 * Create it before the job reads anything: it holds the job's lease, and sends nothing once that is lost.
 */
export class Sender {
  readonly context: Context;
  readonly platform: Platform;
  readonly copies: Copies;
  readonly #subject: string;
  readonly #lease = new Lease();

  /** `subject` is the id of what the messages are about. */
  constructor(context: Context, platform: Platform, subject: string) {
    this.context = context;
    this.platform = platform;
    this.copies = new Copies(context.ledger, platform.name, subject);
    this.#subject = subject;
  }

  /** Returns undefined once the copy is right. A rate limit is thrown, because it concerns the whole queue. */
  async deliver(copy: Copy, posting: Posting): Promise<Failure | undefined> {
    const { context, platform } = this;
    const oldId = copy.id;
    const isNewPost = () => copy.id !== undefined && copy.id !== oldId;
    const checkLease = () => this.#lease.check();
    const save = () => this.copies.save(copy, checkLease).then(checkLease);
    try {
      await bringUpToDate(copy, {
        ...posting,
        platform,
        subject: this.#subject,
        save,
        openChannel: () => this.#openChannel(copy),
      });
      if (isNewPost() || (copy.id && copy.failingSince)) {
        const key = undeliveredKey(context.config.team, platform, copy);
        await clearFault(context, key);
      }
      copy.failingSince = undefined;
      return undefined;
    } catch (error) {
      if (!(error instanceof DeliveryError) || error.kind === "limited")
        throw error;
      return await this.#recordFailure(copy, error);
    } finally {
      // A message that was posted must be remembered even if the lease is lost. Anything else may be stale.
      await (isNewPost() ? this.copies.save(copy) : save());
    }
  }

  async #openChannel({ person, channel }: Copy): Promise<string | undefined> {
    if (!person) return channel;
    const { context, platform } = this;
    const chatId =
      context.config.team.people.get(person)?.chatIds[platform.name];
    if (!chatId) return undefined;
    const cache = dmChannels.get(platform) ?? new Map<string, string>();
    dmChannels.set(platform, cache);
    const dm = cache.get(chatId) ?? (await platform.openDm(chatId));
    cache.set(chatId, dm);
    return dm;
  }

  async #recordFailure(copy: Copy, error: DeliveryError): Promise<Failure> {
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
    const isLasting = isRefused || failingFor >= OUTAGE_TIMEOUT_MS;
    if (isLasting) {
      const { team } = context.config;
      await raiseFault(context, undeliveredFault(team, platform, copy, error));
    }
    // Back off faster after a refusal, because a platform may ban an address that keeps being refused.
    const backOff = isRefused
      ? Math.max(failingFor, 3 * SECOND)
      : Math.max(failingFor / 2, SECOND);
    const delay = Math.min(backOff, MAX_RETRY_DELAY_MS);
    const retryIn = Math.max(delay, error.retryAfter ?? 0);
    return { isLasting, isRefused, failingFor, retryIn };
  }
}
