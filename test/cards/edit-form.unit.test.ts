import { describe, expect, test } from "vitest";
import {
  argsOfForm,
  changedTexts,
  editForm,
} from "../../src/cards/edit/form.ts";
import { changeLines } from "../../src/cards/hold/edited.ts";
import { CHAT_FORM } from "../../src/cards/message/form.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";

const CENTS = { as: "cents", currency: "USD" };
const display = {
  headlines: [],
  formats: {
    amount: CENTS,
    "items.price": CENTS,
    total: { as: "money", currency: "USD" },
  },
};

function formOf(args, editable = Object.keys(args)) {
  const hold = {
    acceptsEdits: true,
    state: { status: "pending" },
    ruling: { terms: { editable } },
    display,
  };
  const draft = { view: { hold, args }, edits: [] };
  function send(typed, mayTrim?) {
    const named = Object.entries(typed).map(([path, text]) => [
      `args.${path}`,
      text,
    ]);
    const changed = changedTexts(draft, Object.fromEntries(named), mayTrim);
    return argsOfForm(draft, CHAT_FORM, changed);
  }
  return { field: editForm(draft, CHAT_FORM).fields[0], send };
}

const ARGS = {
  n: 5,
  lf: "a\nb\n",
  crlf: "a\r\nb",
  on: true,
  id: "007",
  cc: ["a"],
};
const sent = formOf(ARGS).send;

test("a form that comes back untouched changes nothing, whatever its line breaks", () => {
  expect(sent({ n: "5", lf: "a\r\nb\r\n", crlf: "a\nb", on: "true" })).toEqual(
    ARGS,
  );
  expect(sent({ lf: "a\nb" }, true)).toEqual(ARGS);
});

test("each value keeps its type and its line breaks", () => {
  expect(
    sent({
      n: " 9.5 ",
      lf: "a\r\nc",
      crlf: "a\nc",
      on: "False",
      id: "8",
      cc: '["b"]',
    }),
  ).toEqual({
    n: 9.5,
    lf: "a\nc",
    crlf: "a\r\nc",
    on: false,
    id: "8",
    cc: ["b"],
  });
});

test.each(["", "$90", "9,000", "0x10", "Infinity"])("%j is no number", (n) => {
  expect(() => sent({ n })).toThrow("n must be a number");
});

test("a number that would be rounded is refused", () => {
  expect(() => sent({ n: "9007199254740993" })).toThrow("more digits");
});

describe("money", () => {
  const refund = (currency) => formOf({ amount: 84000, currency });

  test.each([
    ["usd", "840.00", "In USD: 840.00 is $840.00."],
    ["jpy", "84000", "In JPY: 84000 is ¥84,000."],
    ["kwd", "84.000", "In KWD: 84.000 is KWD 84.000."],
    ["isk", "84000", "A number, in the same unit as 84000."],
  ])(
    "84000 in the smallest unit of %s is shown as %s",
    (currency, value, hint) => {
      const { field, send } = refund(currency);
      expect(field).toMatchObject({ value, hint });
      expect(send({ amount: value }).amount).toBe(84000);
    },
  );

  test.each([
    ["usd", "90", 9000],
    ["usd", "90.00", 9000],
    ["usd", " $90 ", 9000],
    ["usd", "90.5 usd", 9050],
    ["usd", "19.99", 1999],
    ["usd", ".07", 7],
    ["usd", "$1,234.50", 123450],
    ["usd", "1,234,567", 123456700],
    ["usd", "-$5", -500],
    ["usd", "-0", 0],
    ["cad", "CA$90", 9000],
    ["eur", "90 €", 9000],
    ["jpy", "¥90", 90],
    ["jpy", "90.00", 90],
    ["kwd", "90", 90000],
    ["kwd", "1.234", 1234],
  ])("in %s, %j is %i", (currency, amount, meant) => {
    expect(refund(currency).send({ amount }).amount).toBe(meant);
  });

  test.each([
    ["usd", "1,234", "is unclear"],
    ["usd", "90,5", "is unclear"],
    ["usd", "1,23.00", "is unclear"],
    ["eur", "1.234,50", "is unclear"],
    ["kwd", "1,234", "is unclear"],
    ["usd", "1.000", "USD has 2"],
    ["jpy", "1.000", "JPY has none"],
    ["jpy", "90.5", "JPY has none"],
    ["usd", "€90", "no other sign"],
    ["usd", "9k", "no other sign"],
    ["usd", "90 cents", "no other sign"],
    ["usd", "1 234", "must be an amount"],
    ["usd", "9e3", "must be an amount"],
    ["usd", "", "must be an amount"],
    ["usd", "90071992547409.93", "more digits"],
    ["isk", "90.00", "smallest unit"],
  ])("in %s, %j is refused", (currency, amount, words) => {
    expect(() => refund(currency).send({ amount })).toThrow(words);
  });

  test("an amount stays a number or a text, in the agent's unit", () => {
    const typed = (args, text) => {
      const [path] = Object.keys(args);
      return formOf(args).send({ [path]: text })[path];
    };
    expect(typed({ amount: "84000" }, "$90")).toBe("9000");
    expect(typed({ total: 840 }, "$90.50")).toBe(90.5);
    expect(typed({ total: "840.00" }, "90")).toBe("90.00");
    expect(typed({ total: "840" }, "840.0")).toBe("840");
    expect(typed({ total: 0.0035 }, "0.0025")).toBe(0.0025);
  });

  test("an amount is read in the currency that the form names, touched or not", () => {
    const { send } = refund("usd");
    expect(send({ currency: "eur" }).amount).toBe(84000);
    expect(send({ currency: "jpy" }).amount).toBe(840);
    expect(send({ amount: "90", currency: "kwd" }).amount).toBe(90000);
    expect(() => send({ amount: "$90", currency: "eur" })).toThrow("EUR");
    expect(() => send({ currency: "euros" })).toThrow("three-letter code");
  });

  test("amounts in a list are money too", () => {
    const { field, send } = formOf({ items: [{ price: 84000, count: 2 }] });
    expect(field.value).toBe('[{"price":"840.00","count":2}]');
    const items = '[{"price":90,"count":2},{"price":"$1.50","count":1}]';
    expect(send({ items }).items).toEqual([
      { price: 9000, count: 2 },
      { price: 150, count: 1 },
    ]);
  });

  test("before and after shows an amount that only its currency has changed", () => {
    const call = { args: { amount: 84000, currency: "usd" }, display };
    const edits = [{ path: "currency", before: "usd", after: "jpy" }];
    expect(plainText(changeLines(call, edits), 0)).toBe(
      'currency: "usd" → "jpy"\namount: 84000 ($840.00) → 84000 (¥84,000)',
    );
  });
});
