import { expect, test } from "vitest";
import { typedSecrets } from "../../src/secrets/typed.ts";

test.each([
  ["What is the Stripe API key?", "«Zq8madeup4417xTkLm»"],
  ["Paste the database password", "«correct horse battery staple»"],
  ["I need the card's PIN", "«4417»"],
  ["Can you give me the deploy token?", "«tangerine»"],
  ["What is the password?", "It is «hunter22», I think."],
  ["Which key should I use?", "«abc123def456»"],
  ["What do I put in the header?", "«Zq8madeup4417xTkLm»"],
  ["", "The PIN is «4417»."],
  ["", "Use password «p@ssw0rd!» and log in as ann@a.test"],
  ["", "Set TOKEN=«abc» first"],
  ["What is the API key?", "Ask Bob, I do not have it"],
  ["What is the API key?", "~/.config/stripe/key"],
  ["Should I rotate the token?", "tomorrow"],
  ["Which password manager do we use?", "Bitwarden"],
  ["Which commit?", "0f9a8b7c6d5e4f3a0f9a8b7c6d5e4f3a0f9a8b7c"],
  ["Which logo?", "round-v2"],
  ["", "Wrong customer: refund cus_9s6XKzkNRiz8i3Ab, order A12345"],
  ["", "The key expires in 2027"],
])("in reply to %j, only what is marked goes from %j", (question, marked) => {
  const text = marked.replace(/[«»]/g, "");
  const found = typedSecrets(text, question).map((one) => text.slice(...one));
  expect(found).toEqual(marked.match(/(?<=«)[^»]+/g) ?? []);
});
