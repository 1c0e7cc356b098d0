import type { Command } from "commander";
import { request } from "../service/client.ts";
import { JSON_OPTION, type Output, print } from "../terminal/print.ts";

export function addDigestCommand(program: Command): void {
  program
    .command("digest")
    .description("send digests now, to those whose desk is not empty")
    .option(...JSON_OPTION)
    .action(async (options: Output) => {
      const result = await request<{ sent_to: string[] }>(
        "POST",
        "/v1/digests",
      );
      print(options, result, ({ sent_to: people }) => [
        people.length > 0
          ? `A digest is on its way to ${people.join(", ")}.`
          : "No digest was sent: nobody with a chat account has anything waiting.",
      ]);
    });
}
