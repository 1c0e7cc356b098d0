import type { Command } from "commander";
import { request } from "../service/client.ts";
import { type Output, print } from "../terminal/print.ts";

export function addLoginCommand(program: Command): void {
  program
    .command("login")
    .description("print a one-use link that signs you in to the web page")
    .action(async (options: Output) => {
      const link = await request<{ url: string }>("POST", "/v1/sign-in-links");
      print(options, link, ({ url }) => url);
    });
}
