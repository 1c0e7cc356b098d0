import {
  deskMessage,
  deskTitle,
  ROWS_ON_A_PAGE,
  refusedRow,
} from "../../src/cards/desk/list.ts";
import { questionCard } from "../../src/cards/desk/question.ts";
import { cardOf } from "../../src/cards/hold/card.ts";
import { detailedCard, inView } from "../../src/cards/hold/details.ts";
import { fitCard } from "../../src/cards/hold/fit.ts";
import type { Button } from "../../src/cards/message/button.ts";
import {
  type FormValues,
  filledIn,
  formOf,
} from "../../src/cards/message/form.ts";
import type { Line, Message } from "../../src/cards/message/message.ts";
import type { Fullness } from "../../src/cards/platform.ts";
import {
  findingReply,
  helpMessage,
  holdReply,
  pausedReply,
  refusalReply,
  replyMessage,
  resumedReply,
  signInReply,
} from "../../src/cards/replies.ts";
import { type DeskPage, isHoldId } from "../../src/desk/item.ts";
import { asPerson } from "../../src/operations/access/identify.ts";
import { signInLink } from "../../src/operations/access/sign-in.ts";
import type { Context } from "../../src/operations/context.ts";
import type { Acted } from "../../src/operations/desk/act.ts";
import { actOnButton } from "../../src/operations/desk/press.ts";
import { readDesk, readFinding } from "../../src/operations/desk/read.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { pauseAgentOf } from "../../src/operations/oversight/pause-agent.ts";
import { Refusal } from "../../src/refusal.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { isForMany, pressForMany } from "./batches.ts";
import { readCommand, USAGE } from "./command.ts";
import { formToEdit, isForEdit, pressForEdit } from "./editing.ts";
import { grantsInChat } from "./grants.ts";
import type { Conversation, Reply } from "./listener.ts";

type View = NonNullable<Button["view"]>;

/** A page of the desk as it was before a press, and the row that was pressed. */
type Pressed = { page: DeskPage; id: string };

const FIRST_PAGE: View = { name: "desk", page: 0 };

/** Turns what a person does in chat into an operation and a private reply, the same way on every platform. */
export function conversationWith(
  context: Context,
  fullness: Fullness,
): Conversation {
  const grants = grantsInChat(context, fullness);

  function rowsOf(actor: ChatActor, { name, page }: View): Promise<DeskPage> {
    return readDesk(context, actor, {
      all: name === "all",
      batches: true,
      nowFirst: true,
      limit: ROWS_ON_A_PAGE,
      offset: page * ROWS_ON_A_PAGE,
    });
  }

  /** For a row's button that acts at one tap. After a form, the finger is elsewhere. */
  async function pressedRow(actor: ChatActor, button: Button) {
    const { action, item, view } = button;
    if (!view || isHoldId(item) || formOf(button)) return undefined;
    // Someone who cannot read the desk is refused, on the record, by the press itself.
    const page = await rowsOf(actor, view).catch(() => undefined);
    const row = page?.items.find((one) =>
      action === "resume"
        ? "pause" in one && one.pause === item
        : one.id === item,
    );
    return page && row && { page, id: row.id };
  }

  async function list(
    actor: ChatActor,
    view: View,
    news?: Line,
    pressed?: Pressed,
  ): Promise<Message> {
    if (view.name === "grants") return grants.list(actor, view.page, news);
    const all = view.name === "all";
    const page = await rowsOf(actor, view);
    if (pressed && news && page.total > 0) {
      const title = deskTitle(page.total, all);
      const answered = { id: pressed.id, news };
      return deskMessage({ ...pressed.page, title, view, answered }, fullness);
    }
    const last = Math.max(Math.ceil(page.total / ROWS_ON_A_PAGE) - 1, 0);
    if (view.page > last) return list(actor, { ...view, page: last }, news);
    return deskMessage(
      { ...page, title: deskTitle(page.total, all), view, news },
      fullness,
    );
  }

  async function privateCard(actor: ChatActor, id: string): Promise<Message> {
    if (!isHoldId(id)) {
      const item = await readFinding(context, actor, id);
      return questionCard({ item, people: [], view: FIRST_PAGE }, fullness);
    }
    const card = cardOf(await readHold(context, actor, id), context.now());
    return fitCard(inView(card, "card"), fullness);
  }

  /** A full Redis takes a denial, but not the job that would redraw its card. */
  const cardsCanFollow = () =>
    context.ledger.checkWritable().then(
      () => true,
      () => false,
    );

  async function press(
    actor: ChatActor,
    button: Button,
    typed?: FormValues,
  ): Promise<Reply | undefined> {
    const { action, item, round, view } = button;
    const inPlace = (message: Message): Reply => ({
      kind: "message",
      message,
      replaces: true,
    });
    const details = async (): Promise<Reply> => ({
      kind: "details",
      card: detailedCard(await readHold(context, actor, item), context.now()),
      from: button,
    });
    if (isForEdit(button))
      return pressForEdit(context, actor, button, typed, fullness);
    if (
      isForMany(button) ||
      action === "deny_all" ||
      action === "approve_usual"
    )
      return pressForMany(
        context,
        actor,
        button,
        filledIn(button, typed).reason,
      );
    switch (action) {
      case "pause": {
        const begun = await pauseAgentOf(context, actor, item);
        return { kind: "message", message: replyMessage(pausedReply(begun)) };
      }
      case "more":
        return { kind: "message", message: await grants.choice(actor, button) };
      case "grant":
      case "revoke":
        return inPlace(await grants[action](actor, button));
      case "open":
        return { kind: "message", message: await privateCard(actor, item) };
      case "details":
      case "review":
        return details();
      case "previous":
      case "next":
        return view?.name === "details"
          ? details()
          : inPlace(await list(actor, view ?? FIRST_PAGE));
    }
    const pressed = await pressedRow(actor, button);
    const redrawn = async (news: Line) =>
      inPlace(await list(actor, view ?? FIRST_PAGE, news, pressed));
    if (action === "resume")
      return redrawn(resumedReply(await resume(context, actor, { id: item })));
    let acted: Acted;
    try {
      acted = await actOnButton(context, actor, button, typed);
    } catch (error) {
      const isConflict = error instanceof Refusal && error.code === "conflict";
      if (!isConflict || isHoldId(item) || !view) throw error;
      // A list is not kept up to date as a card is, and its buttons would only be refused again.
      const news = refusalReply(error.message);
      if (formOf(button)) return inPlace(await list(actor, view, news));
      const row = pressed?.page.items.find(({ id }) => id === pressed.id);
      return inPlace(refusedRow(row, view, news));
    }
    // With no view it was a question's own card, which shows the answer to all.
    if (acted.type === "finding")
      return view && redrawn(findingReply(acted.item, acted.warning));
    const news = holdReply(acted.hold, action === "undo" ? round : undefined);
    if (!view) {
      // The card shows a decision to all. A vote that falls short, or is taken back, can look like a press that was lost.
      const isUnsettled =
        acted.hold.state.status === "pending" && acted.hold.round === round;
      const isUntold =
        isUnsettled || (action !== "approve" && !(await cardsCanFollow()));
      return isUntold
        ? { kind: "message", message: replyMessage(news) }
        : undefined;
    }
    return inPlace(
      view.name === "card"
        ? await privateCard(actor, item)
        : replyMessage(news),
    );
  }

  async function command(actor: ChatActor, text: string): Promise<Message> {
    const { name, ...options } = readCommand(text);
    switch (name) {
      case "desk":
      case "all":
      case "grants":
        return list(actor, { name, page: 0 });
      case "login":
        return replyMessage(signInReply(await signInLink(context, actor)));
      case "pause":
        return replyMessage(pausedReply(await pause(context, actor, options)));
      case "resume":
        return replyMessage(
          resumedReply(await resume(context, actor, options)),
        );
      case "help":
        await asPerson(context, actor);
        return helpMessage(USAGE);
    }
  }

  function explain(error: unknown): Message {
    if (error instanceof Refusal)
      return replyMessage(refusalReply(error.message));
    context.log.error({ err: error }, "A press or command in chat failed");
    return replyMessage(
      refusalReply(
        "Something went wrong, and the service's log has the cause. Check /desk before you try again.",
      ),
    );
  }

  return {
    press: (actor, button, typed) =>
      press(actor, button, typed).catch((error) => ({
        kind: "message",
        message: explain(error),
      })),
    formFor: (actor, button) =>
      formToEdit(context, actor, button).catch(explain),
    command: (actor, text) => command(actor, text).catch(explain),
  };
}
