// No button may appear under the finger that has just pressed another. Every button of a card is
// really pressed, so one that is added later is covered too.
import { expect, test } from "vitest";
import { conversationWith } from "../../adapters/chat/conversation.ts";
import { cardOf } from "../../src/cards/hold/card.ts";
import { detailedCard, pageOfCard } from "../../src/cards/hold/details.ts";
import { fitCard, smallestCard } from "../../src/cards/hold/fit.ts";
import { labelOf } from "../../src/cards/message/button.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { inSlack, useDesks } from "../support/desk.ts";
import { NOW, viewOf } from "./views.ts";

const makeDesk = useDesks();
const ROOMY = () => 0;

const policy = `
policy: { default_mode: risk }
policies:
  - { match: plain.*, action: require_approval, approvers: [finance] }
  - { match: pair.*, action: require_approval, approvers: [finance], quorum: 2 }
  - { match: trio.*, action: require_approval, approvers: [finance, dev], quorum: 3 }
  - { match: rich.*, action: require_approval, approvers: [finance], grant: { up_to: 8h }, editable: [amount] }
`;

/** A stray press of such a button changes nothing, and opens no form. */
const onlyShows = ({ action }) =>
  ["details", "review", "open", "previous", "next"].includes(action);

const rowsOf = ({ blocks }) =>
  blocks.flatMap(({ buttons }) => (buttons ? [buttons] : []));

function expectHarmless(pressed, there) {
  const isSame =
    there?.action === pressed.action && there.item === pressed.item;
  const words = there && `${labelOf(there)} came under ${labelOf(pressed)}`;
  expect(!there || isSame || onlyShows(there), words).toBe(true);
}

test.each(["plain", "pair", "trio", "rich"])(
  "no press on a %s card, by anyone in any state, brings another button to its place",
  async (connector) => {
    const { desk, ask } = await makeDesk({ policy });
    const chat = conversationWith(desk, ROOMY);
    const seen = new Set();
    let calls = 0;

    /** The card's buttons, whole and cut. */
    async function rowsNow(id) {
      const card = cardOf(await viewHold(desk, id), desk.now());
      return [fitCard(card, ROOMY), smallestCard(card)].flatMap(rowsOf);
    }

    async function explore(presses) {
      const call = {
        connector,
        action: `do_${calls++}`,
        args: { amount: 1 },
        accepts_edits: true,
      };
      const id = (await ask({ ...call, accepts_edits: true })).execution_id;
      for (const [person, place] of presses) {
        const before = await rowsNow(id);
        const pressed = before[0][place];
        await chat.submit(inSlack(person), pressed, {});
        for (const [size, row] of (await rowsNow(id)).entries()) {
          const at = before[size].findIndex(
            (one) => one.action === pressed.action,
          );
          if (at >= 0) expectHarmless(pressed, row[at]);
        }
      }
      const { state, votes } = (await viewHold(desk, id)).hold;
      const name = `${state.status} ${votes.map(({ person }) => person)}`;
      if (seen.has(name)) return;
      seen.add(name);
      const [buttons] = await rowsNow(id);
      // A button that only opens a form or a choice decides the call from there.
      if (state.status === "pending") {
        for (const button of buttons.slice(2))
          expect(onlyShows(button)).toBe(false);
      } else expect(buttons.length).toBeLessThan(3);
      for (const person of ["lead", "cfo", "dev"])
        for (const place of buttons.keys())
          await explore([...presses, [person, place]]);
    }

    await explore([]);
    const statuses = new Set([...seen].map((name) => name.split(" ")[0]));
    expect(statuses).toEqual(new Set(["pending", "approved", "denied"]));
  },
);

test.each([2, 3, 5])(
  "turning %i pages brings no decision under the finger",
  (count) => {
    const card = detailedCard(
      viewOf({ body: "x".repeat(count * 10_000 - 500) }),
      NOW,
    );
    const rowOn = (page) => rowsOf(pageOfCard(card, page, { item: "c1" }))[0];
    expect(rowOn(count - 1).map(labelOf)).toContain("Approve");
    for (let page = 0; page < count; page++) {
      for (const [place, button] of rowOn(page).entries()) {
        if (onlyShows(button))
          expectHarmless(button, rowOn(button.view.page)[place]);
      }
    }
  },
);

test.each(["drop", "ack"])(
  "after %s on a row of the desk, the other rows stay where they were",
  async (action) => {
    const { desk, report } = await makeDesk();
    await report([1, 2, 3, 4, 5, 6].map((n) => ({ title: `Finding ${n}` })));
    const chat = conversationWith(desk, ROOMY);
    const before = rowsOf((await chat.command(inSlack("lead"), "")).message);
    const pressed = before[1].find((button) => button.action === action);
    const after = rowsOf((await chat.press(inSlack("lead"), pressed)).message);
    expect(after[1].map(labelOf)).toEqual(["Refresh"]);
    expect(after.toSpliced(1, 1)).toEqual(before.toSpliced(1, 1));
  },
);

test.each(["drop", "ack"])(
  "a press that comes after a colleague's %s brings no row's buttons under the finger",
  async (action) => {
    const { desk, report, click } = await makeDesk();
    await report(
      [1, 2, 3].map((n) => ({ title: `Finding ${n}`, for: ["lead", "dev"] })),
    );
    const chat = conversationWith(desk, ROOMY);
    const { message: before } = await chat.command(inSlack("lead"), "");
    const pressed = rowsOf(before)[0].find((one) => one.action === "drop");
    await click("dev", pressed.item, action);
    const { message } = await chat.press(inSlack("lead"), pressed);
    const first = before.blocks.findIndex(({ buttons }) => buttons);
    const below = rowsOf({ blocks: message.blocks.slice(first - 1) });
    expect(below.flat().every(onlyShows)).toBe(true);
    expect(rowsOf(message).at(-1).map(labelOf)).toEqual(["Refresh"]);
  },
);
