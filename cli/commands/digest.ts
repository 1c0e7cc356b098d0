import type { Command } from "commander";
import { request } from "../service/client.ts";
import { type Output, print } from "../terminal/print.ts";

export function addDigestCommand(program: Command): void {
  program
    .command("digest")
    .description("send digests now, to those whose desk is not empty")
    .action(async (options: Output) => {
      type Sent = { sent_to: string[] };
      const sent = await request<Sent>("POST", "/v1/digests");
      print(options, sent, ({ sent_to: people }) =>
        people.length > 0
          ? `A digest is on its way to ${people.join(", ")}.`
          : "No digest was sent: nobody with a chat account has anything waiting.",
      );
    });
}
