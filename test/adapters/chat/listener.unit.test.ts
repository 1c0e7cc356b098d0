import { expect, test, vi } from "vitest";
import { ListenerTasks } from "../../../adapters/chat/listener.ts";

test("presses that arrive just as a listener stops are still given to it", async () => {
  const tasks = new ListenerTasks("Telegram", { warn: vi.fn() });
  async function poll() {
    await tasks.stop();
    return ["a press"];
  }
  expect(await tasks.retry("listen", poll)).toEqual(["a press"]);
  expect(await tasks.retry("listen", poll)).toBeUndefined();
});

test("a stop ends the wait before the next attempt", async () => {
  const log = { warn: vi.fn() };
  const tasks = new ListenerTasks("Telegram", log);
  const attempt = vi.fn().mockRejectedValue(new TypeError("fetch failed"));
  const retrying = tasks.retry("listen", attempt);
  await expect.poll(() => log.warn).toHaveBeenCalledOnce();
  await tasks.stop();
  expect(await retrying).toBeUndefined();
  expect(attempt).toHaveBeenCalledOnce();
});
