import type { Command } from "commander";
import type { PauseJson } from "../../adapters/http/shapes.ts";
import { hashOfSecret } from "../../src/team/tokens.ts";
import { request } from "../service/client.ts";
import { readSettings } from "../settings.ts";
import { type Output, print } from "../terminal/print.ts";

type Resumed = Record<"ended" | "left", PauseJson[]> & { warning?: string };

type PauseOptions = Output & { offline?: boolean };

/** After a restore, the pause must be stored before any agent can reach the API. */
async function pauseOffline(body: object): Promise<PauseJson> {
  const { withContext } = await import("../service/open.ts");
  const { storePause } = await import(
    "../../src/operations/oversight/pause.ts"
  );
  const { ensureOwnerToken } = await import(
    "../../src/operations/oversight/tokens.ts"
  );
  const { pauseJson } = await import("../../adapters/http/shapes.ts");
  const { soloTeam } = await import("../../src/team/team-file.ts");
  return withContext(async (context) => {
    const { token, dataDir } = readSettings();
    const secret = token ?? (await ensureOwnerToken(context, dataDir));
    const actor = { surface: "cli", token: hashOfSecret(secret) } as const;
    return pauseJson(await storePause(context, actor, body));
  }, soloTeam());
}

function linesOfResume({ ended, left, warning }: Resumed) {
  return [
    ended.length === 0 && "No such pause is in force.",
    ended.map(({ summary }) => `Ended the pause: ${summary}.`),
    left.map(({ summary }) => `Still paused: ${summary}.`),
    warning,
  ];
}

export function addPauseCommands(program: Command): void {
  program
    .command("pause")
    .description(
      "hold every allowed call for a person, and return unused approvals to pending",
    )
    .option("--agent <name>", "only this agent's calls")
    .option(
      "--connector <name>",
      "only calls to this connector, or to one tool as connector.action",
    )
    .option(
      "--unseen",
      "accept a name that looks like a misspelling of a known one",
    )
    .option("--block", "block the calls in place of holding them")
    .option("--for <time>", "end by itself after this long, such as 1h")
    .option(
      "--offline",
      "write straight to Redis, while the service is stopped",
    )
    .action(async ({ json, offline, ...body }: PauseOptions) => {
      const pause = offline
        ? await pauseOffline(body)
        : await request<PauseJson>("POST", "/v1/pause", body);
      print({ json }, pause, ({ summary, until, warning }) => [
        `Paused: ${summary}, until ${until ?? "`desk resume`"}.`,
        warning,
      ]);
    });

  program
    .command("resume")
    .description("end every pause, or only those of one agent or connector")
    .option("--agent <name>", "only pauses of this agent")
    .option("--connector <name>", "only pauses of this connector")
    .action(async ({ json, ...body }: Output) => {
      const resumed = await request<Resumed>("POST", "/v1/resume", body);
      print({ json }, resumed, linesOfResume);
    });
}
