import { expect, test } from "vitest";
import { PLATFORMS, teamFor, useRigs } from "./rig.ts";

const start = useRigs();

const TICKET = "https://help.example.com/tickets/44_12?tab=notes";

test.each(PLATFORMS)(
  "on %s, only an address of a listed host is a link",
  async (name) => {
    const { chat, card, fakes, rewrite, report } = await start(name);
    const outside = ({ links }) =>
      links.filter((url) => !url.startsWith("http://desk.test"));
    expect(outside(await card({ ticket: TICKET }, "crm.note"))).toEqual([]);

    rewrite({ team: `${teamFor(fakes)}links: [help.example.com]\n` });
    const args = {
      body: `Ticket: ${TICKET}. Or https://help.example.com.evil.test/1`,
      reset: "https://help.example.com/reset?access_token=Zx81kQp0Lm3vTt92hYw7",
    };
    expect(outside(await card(args))).toEqual([TICKET]);

    await report([{ title: "Old ticket", url: TICKET }]);
    const list = await (await chat.command(chat.users.lead, "")).shown(
      "Old ticket",
    );
    expect(outside(list)).toEqual([TICKET]);
  },
);
