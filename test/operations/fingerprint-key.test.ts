import { expect, test } from "vitest";
import {
  newFingerprintKey,
  setFingerprintKey,
} from "../../src/calls/fingerprint.ts";
import { maskText } from "../../src/calls/masking.ts";
import { shareFingerprintKey } from "../../src/operations/access/fingerprint-key.ts";
import { useDesks } from "../support/desk.ts";

const newDesk = useDesks();

async function maskInNewProcess({ desk }) {
  setFingerprintKey(newFingerprintKey());
  await shareFingerprintKey(desk.ledger);
  return maskText("PASSWORD=hunter2");
}

test("the processes of a desk give a secret one fingerprint, and another desk gives another", async () => {
  const one = await newDesk();
  const first = await maskInNewProcess(one);
  expect(await maskInNewProcess(one)).toBe(first);
  expect(await maskInNewProcess(await newDesk())).not.toBe(first);
});
