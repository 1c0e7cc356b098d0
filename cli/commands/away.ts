import type { Command } from "commander";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { request } from "../service/client.ts";
import { type Output, print } from "../terminal/print.ts";

const replies = () => import("../../src/cards/replies.ts");

export function addAwayCommands(program: Command): void {
  program
    .command("away")
    .description(
      "hear when your coding sessions stop, and let your cover decide calls in your place",
    )
    .argument("[day...]", "when you are back, such as monday, 2027-01-15 or 3d")
    .action(async (day: string[], options: Output) => {
      type Away = { until?: string; cover?: string };
      const body = { until: day.join(" ") };
      const away = await request<Away>("POST", "/v1/away", body);
      const until = away.until ? Date.parse(away.until) : undefined;
      const wayBack =
        " Your coding sessions now tell you when they stop. End it with `desk back`.";
      const reply = (await replies()).awayReply({ ...away, until }, wayBack);
      print(options, away, () => plainText([reply], Date.now()));
    });

  program
    .command("back")
    .description("end your absence")
    .action(async (options: Output) => {
      const back = await request<{ was_away: boolean }>("POST", "/v1/back");
      const reply = (await replies()).backReply({ wasAway: back.was_away });
      print(options, back, () => plainText([reply], Date.now()));
    });
}
