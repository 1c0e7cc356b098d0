import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { readAudit } from "../../src/operations/oversight/audit.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { inSlack, useDesks } from "../support/desk.ts";

export const LEAD = inSlack("lead");

/** Gives a function that makes a desk with these rules, and short ways to work it. */
export function useGates() {
  const makeDesk = useDesks();
  return async (rules = "[]", options = {}) => {
    const policy = `policy: { default_mode: risk }\npolicies: ${rules}`;
    const made = await makeDesk({ policy, ...options });
    const { desk, clock, ask, click } = made;
    const hold = async (call, how?) => (await ask(call, how)).execution_id;
    return {
      ...made,
      hold,
      status: async (call, how?) => (await ask(call, how)).status,
      deny: async (call, more?) =>
        click("lead", await hold(call), "deny", more),
      grant: async (call) =>
        (await click("lead", await hold(call), "approve", { grant: "8h" }))
          .grant,
      pause: (how = {}) => pause(desk, LEAD, how),
      resume: () => resume(desk, LEAD),
      async card(id) {
        const card = cardOf(await viewHold(desk, id), clock.now);
        return plainText(messageOfCard(card).blocks, clock.now);
      },
      async audited(id) {
        const rows = [];
        for await (const row of readAudit(desk, {}))
          if (row.id === id) rows.push(row.event);
        return rows;
      },
    };
  };
}
