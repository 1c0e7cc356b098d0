import type { Command } from "commander";
import { request } from "../service/client.ts";
import { JSON_OPTION, type Output, print } from "../terminal/print.ts";

export function addLoginCommand(program: Command): void {
  program
    .command("login")
    .description("print a one-use link that signs you in to the web page")
    .option(...JSON_OPTION)
    .action(async (options: Output) => {
      const link = await request<{ url: string }>("POST", "/v1/sign-in-links");
      print(options, link, ({ url }) => [url]);
    });
}
