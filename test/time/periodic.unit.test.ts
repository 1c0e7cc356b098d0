import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { runPeriodically } from "../../src/time/periodic.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

test("a slow run is not overlapped by the next", async () => {
  const work = vi.fn(() => wait(250));
  runPeriodically(100, work, vi.fn());
  await vi.advanceTimersByTimeAsync(340);
  expect(work).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(100);
  expect(work).toHaveBeenCalledTimes(2);
});

test("a failure is reported, and the next run still happens", async () => {
  const onError = vi.fn();
  const fail = () => {
    throw new Error("no Redis");
  };
  runPeriodically(100, fail, onError);
  await vi.advanceTimersByTimeAsync(200);
  expect(onError).toHaveBeenCalledTimes(2);
});

test("stopping waits for the run under way, and starts no other", async () => {
  const work = vi.fn(() => wait(50));
  const periodic = runPeriodically(100, work, vi.fn());
  void periodic.runNow();
  const stopped = vi.fn();
  void periodic.stop().then(stopped);
  await vi.advanceTimersByTimeAsync(40);
  expect(stopped).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(500);
  await periodic.runNow();
  expect(stopped).toHaveBeenCalled();
  expect(work).toHaveBeenCalledTimes(1);
});
