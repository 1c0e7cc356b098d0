import type { Command } from "commander";
import {
  askQuestion,
  type Question,
  resumeQuestion,
} from "../../adapters/agent/client/question.ts";
import { parseWait } from "../../adapters/agent/client/wait.ts";
import { currentProject } from "../../adapters/agent/workspace.ts";
import { Refusal } from "../../src/refusal.ts";
import { connectionOfCaller } from "../service/client.ts";
import { type Output, print, warn } from "../terminal/print.ts";
import { addFindingOptions } from "./report.ts";

/** EX_TEMPFAIL and EX_NOPERM in sysexits.h. */
const TIMED_OUT = 75;
const NO_ANSWER = 77;

interface Options extends Output, Omit<Question, "title" | "options"> {
  option?: string[];
  wait?: string;
  id?: string;
}

async function ask(title: string | undefined, given: Options) {
  const { json, option: options, wait, id, ...fields } = given;
  if ((title === undefined) === (id === undefined)) {
    throw new Refusal(
      "invalid",
      "Give a question, or the --id of one that you asked before.",
    );
  }
  const say = (text: string) => !json && warn(text);
  const connection = connectionOfCaller();
  const waiting = {
    waitMs: parseWait(wait),
    onPosted: ({ id }: { id: string }) =>
      say(`Asked as ${id}. Waiting for an answer.`),
  };
  const question = { ...fields, options, workspace: currentProject() };
  const result =
    title === undefined
      ? await resumeQuestion(connection, { ...fields, id: id ?? "" }, waiting)
      : await askQuestion(connection, { ...question, title }, waiting);
  print({ json }, result, ({ answer }) => answer?.split("\n"));
  if (result.status !== "answered" || (result.choice && result.note))
    say(result.message);
  if (result.status === "timed_out") {
    const source = fields.source ? ` --source ${fields.source}` : "";
    say(`Get its answer later with \`desk ask --id ${result.id}${source}\`.`);
    process.exitCode = TIMED_OUT;
  } else if (result.status !== "answered") process.exitCode = NO_ANSWER;
}

export function addAskCommand(program: Command): void {
  addFindingOptions(program.command("ask"))
    .summary("ask a person a question, and wait for the answer")
    .description(
      `Posts a card at once (by DM with --for), waits, and prints the answer. Exits ${TIMED_OUT} on a time-out, which leaves the question on the desk, and ${NO_ANSWER} if it is closed with no answer.`,
    )
    .argument("[question]", "the question to ask; leave it out with --id")
    .option(
      "--wait <time>",
      "how long to wait, in seconds or as 90m or 8h (default: until answered)",
    )
    .option(
      "--key <key>",
      "identifies the question, so that asking it again gives the same answer",
    )
    .option("--id <id>", "wait for the answer to a question that timed out")
    .action(ask);
}
