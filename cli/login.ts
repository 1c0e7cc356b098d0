import type { Command } from "commander";
import { JSON_OPTION, type Output, print } from "./print.ts";
import { request } from "./service-client.ts";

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
