import { describe, expect, it } from "vitest";
import { allowIf, blockIf } from "./rules.ts";

describe("addresses", () => {
  const allow = allowIf({ arg: "to", match: "*@example.com" });
  const block = blockIf({ arg: "to", match: "*@other.test" });

  it.each([
    "a@example.com",
    "a.b+c@example.com, d@example.com",
    "o'neil@example.com,josé@example.com",
    Array(2000).fill("someone@example.com").join(", "),
  ])("lets colleagues through: %#", (to) => {
    expect(allow({ to })).toBe("allow");
    expect(block({ to })).toBe("allow");
  });

  it.each([
    "x@other.test, a@example.com",
    "x@other.test; a@example.com",
    "x@other.test a@example.com",
    "x@other.test\na@example.com",
    "X <x@other.test>, a@example.com",
    '"x@other.test"@example.com',
    "(x@other.test) a@example.com",
    "x%other.test@example.com",
    "all: x@other.test;, a@example.com",
    "x@other.test., a@example.com",
    "x@ｏｔｈｅｒ.test, a@example.com",
    `${"(".repeat(50_000)}a@example.com`,
  ])("finds the stranger: %#", (to) => {
    expect(allow({ to })).toBe("ask");
    expect(block({ to })).toBe("block");
  });

  it.each(["cc", "bcc", "Bcc", "TO"])("reads %s beside to", (key) => {
    expect(allow({ to: "a@example.com", [key]: "x@other.test" })).toBe("ask");
    expect(allow({ to: "a@example.com", [key]: "b@example.com" })).toBe(
      "allow",
    );
  });

  it("does not block a colleague with a display name", () => {
    expect(block({ to: '"Doe, J" <j@example.com>, K <k@example.com>' })).toBe(
      "allow",
    );
  });

  it("knows a domain in Punycode", () => {
    const spellings = ["bücher.test", "xn--bcher-kva.test"];
    for (const [listed, sent] of [spellings, spellings.toReversed()]) {
      const blockListed = blockIf({ arg: "to", match: `*@${listed}` });
      expect(blockListed({ to: `a@${sent}` })).toBe("block");
      expect(block({ to: `a@${sent}, ` })).toBe("allow");
    }
  });

  it("reads addresses for a regex with an @", () => {
    const byRegex = allowIf({ arg: "to", match: "/@example\\.com$/" });
    expect(byRegex({ to: "x@other.test, a@example.com" })).toBe("ask");
  });
});

describe("URLs", () => {
  it.each([
    [
      "https://*.example.com/*",
      "https://docs.example.com/a%20b?q=a%0Ab#c",
      "allow",
    ],
    ["https://*.example.com/*", "https://other.test/.example.com/", "ask"],
    ["https://*.example.com/*", "https://other.test?.example.com/", "ask"],
    ["https://*.example.com/*", "https://other.test#.example.com/", "ask"],
    [
      "https://*.example.com/*",
      "https://a.example.com\\@other.test/.example.com/",
      "ask",
    ],
    [
      "https://example.com/*",
      "https://example.com/a https://other.test/",
      "ask",
    ],
    ["https://example.com*", "https://example.com@other.test/", "ask"],
    ["https://example.com*", "https://example.com.other.test/", "ask"],
    ["https://example.com*", "https://example.com:8443/a", "allow"],
    ["https://example.com", "https://example.com", "allow"],
    ["https://example.com/a/*", "https://example.com/a/../b/..%2fa/x", "ask"],
    ["https://example.com/a/*", "https://example.com/a/..;/b", "ask"],
    ["https://example.com/*.pdf", "https://example.com/delete#.pdf", "ask"],
    ["https://example.com/#/docs*", "https://example.com/#/docs/a", "allow"],
    ["https://example.com:443/*", "https://example.com:443/a", "allow"],
    ["http://localhost:*", "http://localhost:3000/a", "allow"],
    ["http://localhost:*", "http://localhost:1@other.test/", "ask"],
    ["https://example.com/docs/*", "https://example.com/docs/../admin", "ask"],
    [
      "https://example.com/docs/*",
      "https://example.com/docs/%2e%2e/admin",
      "ask",
    ],
    [
      "https://example.com/docs/*",
      "https://example.com/docs/..%2fadmin",
      "ask",
    ],
    ["https://example.com/a%2Fb/*", "https://example.com/a%2Fb/c", "allow"],
    ["https://münchen.test/*", "https://münchen.test/straße", "allow"],
  ])("an allow of %s on %s is %s", (match, url, verdict) => {
    expect(allowIf({ arg: "url", match })({ url })).toBe(verdict);
  });

  it.each([
    "https://other.test./admin",
    "https://other.test:443/admin",
    "https://other.test:8443/admin",
    "HTTPS://user:pw@OTHER.test/admin",
    " https://oth\ter.test/admin",
    "https:other.test/admin",
    "https://other.test//%61dmin",
    "other.test/admin",
  ])("a block is not dodged by %j", (url) => {
    const block = blockIf({ arg: "url", match: "https://other.test/admin*" });
    expect(block({ url })).toBe("block");
    expect(block({ url: "https://other.test/docs" })).toBe("allow");
  });
});

describe("paths", () => {
  const path = (match, more) => ({ arg: "file", match, as: "path", ...more });

  it.each([
    ["src/**", "./src//a/.b", "allow"],
    ["src/**", "SRC/a", "allow"],
    ["src/*", "src/a/b", "ask"],
    ["src/**", "src/../.env", "ask"],
    ["src/**", "src/..\\.env", "ask"],
    ["src/**", "~/../src/a", "ask"],
    ["/work/**", "/etc/a\\..\\..\\work\\b", "ask"],
    ["**/*.md", "../a.md", "ask"],
    ["app/(auth)/**", "app/(auth)/page.tsx", "allow"],
    ["app/(auth)/**", "app/auth/page.tsx", "ask"],
    ["docs/", "docs/a/b.md", "allow"],
    ["/etc/hosts", "/etc/hosts", "allow"],
    ["/var/SUM", "/var/sum", "allow"],
    ["/.*secret.*/i", "a/secret", "allow"],
    ["src/[!.]*", "src/.env", "ask"],
    ["src/[!.]*", "src/a", "allow"],
    ["*/**", "/etc/passwd", "ask"],
    ["/\\.md$/", "a/../b.md", "allow"],
    ["**", `${"a/".repeat(2048)}b`, "ask"],
    ["**", "a".repeat(256), "ask"],
  ])("case %#: an allow of %s", (match, file, verdict) => {
    expect(allowIf(path(match))({ file })).toBe(verdict);
  });

  it.each([
    "/.env",
    "/a/.ENV",
    "../../.env",
    "a\n/.env",
    "a\\.env",
    ".env/",
    "a/.env/.",
  ])("a block is not dodged by %j", (file) => {
    expect(blockIf(path("**/.env"))({ file })).toBe("block");
    expect(allowIf(path("**/.env", { negate: true }))({ file })).toBe("ask");
  });

  it.each(["../**", "{**/.env,**/*.pem}"])(
    "a block of %s covers ../../",
    (match) => {
      expect(blockIf(path(match))({ file: "../../.env" })).toBe("block");
    },
  );

  it("does not let ../ satisfy a negated block", () => {
    expect(
      blockIf(path("**/*.md", { negate: true }))({ file: "../a.md" }),
    ).toBe("block");
  });

  it.each([
    ["*a*a*b", /two \* in a segment/],
    ["**/a/**/b/**", /two \*\*/],
    ["!src/**", /negate/],
    ["+(a|aa)b", /\{a,b\}/],
    ["/secrets/", /a path or a regex/],
    ["/secret/i", /a path or a regex/],
    ["", /it is empty/],
  ])("refuses the pattern %s", (match, message) => {
    expect(() => blockIf(path(match))).toThrow(message);
  });

  it("follows .. in plain text too", () => {
    const allow = allowIf({ arg: "file", match: "/scratch/*" });
    expect(allow({ file: "/scratch/a\\b/../../etc" })).toBe("ask");
    expect(allow({ file: "/scratch/a/../b" })).toBe("allow");
  });
});

describe("bounds", () => {
  const doubtful = [
    "5,000",
    "1e3",
    " 5",
    "0x10",
    "",
    true,
    null,
    {},
    [],
    [5, 500],
  ];

  it.each(doubtful.map((one) => [one]))(
    "%j is never within a limit",
    (amount) => {
      expect(allowIf({ arg: "amount", lte: 100 })({ amount })).toBe("ask");
      expect(blockIf({ arg: "amount", gt: 100 })({ amount })).toBe("block");
    },
  );

  it("does not round a long decimal onto its limit", () => {
    const allow = allowIf({ arg: "amount", lte: 100 });
    expect(allow({ amount: "100.00000000000000001" })).toBe("ask");
    expect(allow({ amount: "100.00" })).toBe("allow");
  });
});
