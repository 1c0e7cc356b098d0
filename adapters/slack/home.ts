// The app's Home tab shows a person's desk. Slack keeps whatever was published last, so the desk of
// everyone who has opened the tab is published again whenever it changes.

import type { Button, View } from "../../src/cards/message/button.ts";
import type { Block, Message } from "../../src/cards/message/message.ts";
import { DeliveryError } from "../../src/cards/platform.ts";
import { sideTable } from "../../src/ledger/views/table.ts";
import type { Context } from "../../src/operations/context.ts";
import { messageOf } from "../../src/refusal.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { personWithChatId } from "../../src/team/team.ts";
import { MINUTE, SECOND } from "../../src/time/duration.ts";
import { type Periodic, runPeriodically } from "../../src/time/periodic.ts";
import { FIRST_PAGE } from "../chat/lists.ts";
import type { Conversation } from "../chat/replies.ts";
import type { SlackClient } from "./api.ts";
import { blocksOf } from "./blocks.ts";

const CHECK_INTERVAL_MS = SECOND;
/** A desk also changes with time alone. */
const MAX_AGE_MS = MINUTE;
/** What a press did stays in view this long, so that it can be read and a double tap hits no other row. */
const LINGER_MS = 3 * SECOND;

/** The Slack ids of the team's people who have opened the tab. */
const visitors = sideTable<true>("slack-homes");

/** What this process knows of one person's tab. */
interface Tab {
  view: View;
  /** The JSON of the blocks that it last published. */
  blocks?: string;
  /** The state of the ledger and the team file that it last drew from. */
  version?: string;
  drawnAt: number;
  lingersUntil: number;
}

/** Rows here move without warning, so a question's options are offered only on its card, which Open shows. */
function withoutOptions(block: Block): Block[] {
  if (block.kind !== "buttons") return [block];
  const buttons = block.buttons
    .filter(({ action }) => action !== "choose")
    .map(
      (one): Button =>
        one.action === "answer" ? { action: "open", item: one.item } : one,
    );
  return buttons.length > 0 ? [{ ...block, buttons }] : [];
}

export class Home {
  readonly #client: SlackClient;
  readonly #conversation: Conversation;
  readonly #context: Context;
  readonly #tabs = new Map<string, Tab>();
  readonly #checks: Periodic;
  #limitedUntil = 0;

  constructor(
    client: SlackClient,
    conversation: Conversation,
    context: Context,
  ) {
    this.#client = client;
    this.#conversation = conversation;
    this.#context = context;
    this.#checks = runPeriodically(
      CHECK_INTERVAL_MS,
      () => this.#refreshAll(),
      (err) => context.log.debug({ err }, "cannot refresh Slack's Home tabs"),
    );
  }

  /** Someone who is not in the team is told so, and nothing is kept of them. */
  async open(actor: ChatActor): Promise<void> {
    const { chatId } = actor;
    this.#tabs.delete(chatId);
    if (!actor.outsider && this.#isInTeam(chatId)) {
      // The desk is worth showing even if Redis takes no writes.
      await this.#remember(chatId, true).catch(() => {});
    }
    await this.#draw(actor);
  }

  /** Shows the list that a press in the tab gave. */
  async show({ chatId }: ChatActor, message: Message, view?: View) {
    const tab = this.#tabOf(chatId);
    tab.view = view ?? tab.view;
    tab.version = undefined;
    tab.lingersUntil = performance.now() + LINGER_MS;
    await this.#publish(chatId, message);
  }

  stop(): Promise<void> {
    return this.#checks.stop();
  }

  #isInTeam(chatId: string): boolean {
    return Boolean(
      personWithChatId(this.#context.config.team, "slack", chatId),
    );
  }

  #remember(chatId: string, hasOpened: true | undefined) {
    return this.#context.ledger.transactInBackground(async (tx) => {
      if ((await tx.get(visitors, chatId)) !== hasOpened)
        tx.put(visitors, chatId, hasOpened);
    });
  }

  #tabOf(chatId: string): Tab {
    const tab = this.#tabs.get(chatId) ?? {
      view: FIRST_PAGE,
      drawnAt: 0,
      lingersUntil: 0,
    };
    this.#tabs.set(chatId, tab);
    return tab;
  }

  async #refreshAll(): Promise<void> {
    const { ledger, config } = this.#context;
    const opened = await ledger.getAll(visitors);
    if (opened.size === 0) return;
    const version = `${(await ledger.last())?.id} ${config.teamHash}`;
    for (const chatId of opened.keys()) {
      const tab = this.#tabOf(chatId);
      const now = performance.now();
      if (now < Math.max(tab.lingersUntil, this.#limitedUntil)) continue;
      if (tab.version === version && now - tab.drawnAt < MAX_AGE_MS) continue;
      Object.assign(tab, { version, drawnAt: now });
      const hasLeft = !this.#isInTeam(chatId);
      try {
        await this.#draw({ surface: "slack", chatId });
        // Only now that their desk is replaced by a refusal.
        if (hasLeft) await this.#remember(chatId, undefined);
      } catch (error) {
        this.#noteFailure(tab, error);
      }
    }
  }

  /** After a rate limit it is tried as soon as Slack allows, and after any other failure within a minute. */
  #noteFailure(tab: Tab, error: unknown): void {
    if (error instanceof DeliveryError && error.retryAfter) {
      this.#limitedUntil = performance.now() + error.retryAfter;
      tab.version = undefined;
    } else {
      this.#context.log.warn(
        `Could not update a Home tab in Slack: ${messageOf(error)}`,
      );
    }
  }

  async #draw(actor: ChatActor): Promise<void> {
    const { view } = this.#tabOf(actor.chatId);
    const refresh: Button = { action: "next", item: "", view };
    const reply = await this.#conversation.press(actor, refresh);
    if (reply?.kind === "message")
      await this.#publish(actor.chatId, reply.message);
  }

  async #publish(chatId: string, message: Message): Promise<void> {
    const tab = this.#tabOf(chatId);
    const blocks = blocksOf({
      ...message,
      blocks: message.blocks.flatMap(withoutOptions),
    });
    const json = JSON.stringify(blocks);
    if (json === tab.blocks) return;
    // If Slack gives no answer, it is unknown what the tab shows.
    tab.blocks = undefined;
    await this.#client.views.publish({
      user_id: chatId,
      view: { type: "home", blocks },
    });
    tab.blocks = json;
  }
}
