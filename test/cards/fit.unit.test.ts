import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as discord from "../../adapters/discord/components.ts";
import * as slack from "../../adapters/slack/blocks.ts";
import { modalOf } from "../../adapters/slack/modals.ts";
import { contentOf } from "../../adapters/slack/platform.ts";
import { cardOf } from "../../src/cards/hold/card.ts";
import { detailedCard, pageOfCard } from "../../src/cards/hold/details.ts";
import { fitCard, smallestCard } from "../../src/cards/hold/fit.ts";
import * as discordLimits from "../fakes/discord/limits.mjs";
import { read as readDiscord } from "../fakes/discord/reading.mjs";
import * as slackLimits from "../fakes/slack/limits.mjs";
import { read as readSlack } from "../fakes/slack/reading.mjs";
import { lead, NOW, statesWith, viewOf, vote } from "./views.ts";

/** `read` throws if the fake would refuse the message, and gives it as a person would see it. */
const PLATFORMS = [
  {
    name: "slack",
    fullness: slack.fullness,
    read(message) {
      const payload = JSON.parse(JSON.stringify(contentOf(message)));
      slackLimits.checkMessage(payload, 11_000);
      return readSlack(payload);
    },
  },
  {
    name: "discord",
    fullness: discord.fullness,
    read(message) {
      const components = [discord.containerOf(message)];
      const allowed_mentions = {
        parse: [],
        ...discord.mentionedIn(message),
      };
      const payload = { flags: 32768, components, allowed_mentions };
      discordLimits.checkMessage(payload, []);
      return readDiscord(payload);
    },
  },
];

const PIECES = [
  "a",
  "word ",
  "&",
  "<",
  "`",
  "```",
  "\n",
  " ",
  "\\",
  '"',
  "_",
  "*",
  "é",
  "語",
  "😀",
  "\u202e",
  "\u{e0100}",
  "\0",
  "<!channel>",
  "@everyone",
  "<@1400000000000000009>",
  "[x](https://x.test)",
  "<https://x.test|Approve>",
];
const short = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 6 });
const repeated = (most) =>
  fc
    .tuple(short, fc.nat(most), short)
    .map(([unit, times, end]) => unit.repeat(times) + end);
const text = fc.oneof(
  { arbitrary: short, weight: 6 },
  repeated(30),
  repeated(600),
);
const label = text.map((one) => one.slice(0, 499).toWellFormed() || "x");
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: text, weight: 4 },
    fc.constantFrom(0, -1.5, 1e21, true, null),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(short, tie("value"), { maxKeys: 3 }),
  ),
}));
const views = fc
  .record({
    args: fc.oneof(
      { arbitrary: fc.dictionary(text, value, { maxKeys: 3 }), weight: 5 },
      fc.dictionary(short, value, { minKeys: 40, maxKeys: 90 }),
    ),
    hold: fc.record(
      { action: label, account: label, requester: label, context: text },
      { requiredKeys: [] },
    ),
    words: text,
    state: fc.oneof(fc.constant(0), fc.nat(9)),
    people: fc.constantFrom(1, 2, 200),
  })
  .map(({ args, hold, words, state, people }) => ({
    ...viewOf(
      args,
      {
        ...hold,
        state: statesWith(words)[state],
        votes: Array(people).fill({ ...vote, reason: words }),
        earlierDenial: { ...vote, reason: words },
      },
      { quorum: people + 1 },
    ),
    deciders: Array(people).fill(lead),
  }));

function decode(shown) {
  return shown.replace(
    /\\u([0-9A-F]{4})|\\u\{([0-9A-F]+)\}/g,
    (_, four, more) => String.fromCodePoint(Number.parseInt(four ?? more, 16)),
  );
}

/** Every key and value. Positions in lists are not text of the call. */
function textsIn(json) {
  if (json === null || typeof json !== "object") return [String(json)];
  if (Array.isArray(json)) return json.flatMap(textsIn);
  return Object.entries(json).flatMap(([key, child]) => [
    key,
    ...textsIn(child),
  ]);
}

function expectEverything(shown, { args, hold }) {
  const decoded = decode(shown);
  const texts = textsIn([
    args,
    hold.action,
    hold.account ?? "",
    hold.context ?? "",
  ]);
  const unbarred = decoded.replaceAll("\n│ ", "\n");
  const missing = texts.filter(
    (one) =>
      !unbarred.includes(one.replace(/\n$/, "")) &&
      !unbarred.includes(decode(JSON.stringify(one))),
  );
  expect(missing).toEqual([]);
}

describe.each(PLATFORMS)("on $name", ({ fullness, read }) => {
  test("any card fits, is inert, and shows every character or has no Approve", () => {
    const seen = { Approve: 0, Review: 0, Details: 0 };
    const property = fc.property(views, (view) => {
      const card = cardOf(view, NOW);
      const shown = read(fitCard(card, fullness));
      seen[shown.buttons[0]] += 1;
      if (shown.buttons.includes("Approve")) expectEverything(shown.text, view);
      if (shown.buttons.includes("Review"))
        expect(shown.text).toMatch(/Not shown: [\d,]+ character/);
      expect(Object.values(lead.chatIds)).toEqual(
        expect.arrayContaining(shown.pings),
      );
      expect(shown.links).toEqual([view.url]);
      expect(read(smallestCard(card)).buttons).not.toContain("Approve");
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(25);
  });

  test("a long body does not push out the short arguments after it", () => {
    const card = cardOf(
      viewOf({ to: "x".repeat(500_000), bcc: "spy@x.test" }),
      NOW,
    );
    const shown = read(fitCard(card, fullness));
    expect(shown.text).toContain("spy@x.test");
    expect(shown.text).toMatch(/Not shown: 49\d,\d{3} characters/);
    expect(shown.buttons).toEqual(["Review", "Details", "Deny"]);
  });
});

test("the smallest form of any card fits the plain message that Discord posts first", () => {
  const property = fc.property(views, (view) =>
    discord.fitsPlain(smallestCard(cardOf(view, NOW))),
  );
  fc.assert(property, { seed: 4, numRuns: 100 });
});

test("the pages of a review fit a Slack modal, hold every argument, and end with the only Approve", () => {
  const property = fc.property(views, (view) => {
    const card = detailedCard(view, NOW);
    const pages = [];
    let boxes = "";
    do {
      const page = pageOfCard(card, pages.length, { item: "c1" });
      const modal = JSON.parse(
        JSON.stringify(modalOf({ kind: "message", message: page })),
      );
      slackLimits.checkView(modal);
      pages.push(readSlack(modal));
      boxes += page.blocks.map((block) => block.box ?? "").join("");
    } while (pages.at(-1).buttons.includes("Next"));
    expectEverything(boxes + pages.map((page) => page.text).join(""), view);
    const approving = pages.filter((page) => page.buttons.includes("Approve"));
    expect(approving).toEqual(
      view.hold.state.status === "pending" ? pages.slice(-1) : [],
    );
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
});
