import { expect, test } from "vitest";
import { holds } from "../../src/ledger/views/views.ts";
import { connectDesk, MAIL, useDesks } from "../support/desk.ts";

const newDesk = useDesks();

test("a retry gets its yes when the first try uses the approval between the retry's reads", async () => {
  const first = await newDesk();
  const { execution_id: id } = await first.ask();
  await first.click("lead", id);

  const retry = await connectDesk(first.address, { clock: first.clock });
  const options = { as: first.agent, key: "lost" };
  const call = retry.redis.call.bind(retry.redis);
  let firstAnswer: unknown;
  retry.redis.call = async (name, args) => {
    if (args[0] === holds.key) firstAnswer ??= await first.ask(MAIL, options);
    return call(name, args);
  };
  const answer = await retry.ask(MAIL, options);
  retry.redis.disconnect();

  expect(firstAnswer).toMatchObject({ status: "approved" });
  expect(answer.status).toBe("approved");
  expect((await first.ask(MAIL, { key: "another" })).status).toBe(
    "already_used",
  );
  expect(await first.events("hold.used")).toHaveLength(1);
});
