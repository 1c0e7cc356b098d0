import { optionKey } from "../../findings/question.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import type { Context } from "../context.ts";
import { readFinding } from "./read.ts";

/** The option that a pressed button stands for, if it carried a key. */
export async function optionWithKey(
  context: Context,
  actor: Actor,
  id: string,
  key: string | undefined,
): Promise<string | undefined> {
  if (!key) return undefined;
  const { options } = await readFinding(context, actor, id);
  const option = options?.find((one) => optionKey(one) === key);
  if (option) return option;
  throw new Refusal(
    "conflict",
    "That option is no longer offered, and nothing was changed.",
  );
}
