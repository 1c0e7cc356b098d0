import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { isSigned } from "./webhooks.mjs";

test("a signature fits only its own key, id and body", () => {
  const key = Buffer.from("a key of the receiver's");
  const signer = new Webhook(`whsec_${key.toString("base64")}`);
  const headers = {
    "webhook-id": "msg_1",
    "webhook-timestamp": "5",
    "webhook-signature": signer.sign("msg_1", new Date(5000), "{}"),
  };
  expect(isSigned(key, headers, "{}")).toBe(true);
  expect(isSigned(key, headers, "[]")).toBe(false);
  expect(isSigned(key, { ...headers, "webhook-id": "x" }, "{}")).toBe(false);
  expect(isSigned(Buffer.from("another"), headers, "{}")).toBe(false);
});
