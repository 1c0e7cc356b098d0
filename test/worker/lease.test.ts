import { expect, onTestFinished, test, vi } from "vitest";
import { Sender } from "../../worker/delivery/sender.ts";
import { LeaseLost } from "../../worker/lease.ts";
import { useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const POSTING = { message: {}, mayPost: true };

async function worker() {
  const { desk } = await freshDesk();
  const platform = { name: "slack", post: vi.fn(async () => "posted") };
  const newSender = () => new Sender(desk, platform, "c_1");
  const sender = newSender();
  onTestFinished(() => {
    vi.restoreAllMocks();
  });
  const deliver = (by) => by.deliver({ channel: "C1" }, POSTING);
  return {
    desk,
    platform,
    freeze: () =>
      vi.spyOn(performance, "now").mockReturnValue(performance.now() + 14_000),
    own: () => deliver(sender),
    rivals: () => deliver(newSender()),
    ids: async () => (await sender.copies.all()).map(({ id }) => id),
  };
}

test("a worker that wakes after another has posted its card posts none, and keeps the other's record", async () => {
  const { platform, freeze, own, rivals, ids } = await worker();
  freeze();
  await rivals();
  await expect(own()).rejects.toThrow(LeaseLost);
  expect(platform.post).toHaveBeenCalledTimes(1);
  expect(await ids()).toEqual(["posted"]);
});

test("one that freezes while it records the try does not go on to post", async () => {
  const { desk, platform, freeze, own } = await worker();
  const transact = desk.ledger.transact.bind(desk.ledger);
  desk.ledger.transact = (decide) => transact(decide).then(freeze);
  await expect(own()).rejects.toThrow(LeaseLost);
  expect(platform.post).not.toHaveBeenCalled();
});

test("one that freezes after its post has gone out remembers the message", async () => {
  const { platform, freeze, own, ids } = await worker();
  platform.post.mockImplementation(async () => freeze() && "posted");
  await own();
  expect(await ids()).toEqual(["posted"]);
});
