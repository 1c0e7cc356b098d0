// What the hook calls to save a workspace before a command, so that `desk restore` can undo it.
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { SECOND } from "../../../src/time/duration.ts";
import { lastIfCurrent, type Snapshot, save } from "./save.ts";
import { addCheckpoint, storeOf, storesFolder } from "./store.ts";

export { coverage } from "./coverage.ts";
export type { Snapshot };

const MAX_COMMAND_LENGTH = 2000;
const MAX_SNAPSHOT_AGE_MS = 5 * SECOND;

export async function saveWorkspace(root: string): Promise<Snapshot> {
  try {
    const store = storeOf(root);
    return (await lastIfCurrent(store)) ?? save(store);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const message = `No checkpoint was taken (${messageOf(error)}). Check that ${storesFolder()} can be written and has room.`;
    throw new Refusal("unavailable", message, { cause: error });
  }
}

/** Returns the checkpoint's id. After a wait for a person it saves again, so it can throw as `saveWorkspace` does. */
export async function recordCheckpoint(snapshot: Snapshot, command: string) {
  const { store, at } = snapshot;
  const isFresh = Date.now() - at < MAX_SNAPSHOT_AGE_MS;
  const contents = isFresh ? snapshot : await saveWorkspace(store.root);
  return addCheckpoint(store, contents, shorten(command, MAX_COMMAND_LENGTH));
}

/** Why checkpoints cannot be taken in this root, if they cannot. It finds out by saving, which also spares the first command that wait. */
export function checkpointProblem(root: string): Promise<string | undefined> {
  return saveWorkspace(root).then(() => undefined, messageOf);
}
