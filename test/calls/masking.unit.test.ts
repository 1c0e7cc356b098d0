import { expect, test } from "vitest";
import { maskArgs, maskText } from "../../src/calls/masking.ts";

const made = (prefix, length = 36) =>
  prefix + "Ab3".repeat(20).slice(0, length);

test.each([
  [
    `git push https://${made("ghp_")}@x.test/r`,
    "git push https://[masked]@x.test/r",
  ],
  [`echo ${made("xoxb-")}; rm -rf .`, "echo [masked]; rm -rf ."],
  [`use ${made("sk_live_")} now`, "use [masked] now"],
  [
    'curl -H "Authorization: Bearer abc.def" x.test',
    'curl -H "Authorization: Bearer [masked]" x.test',
  ],
  [
    "psql postgres://app:s3cr$t@db/prod",
    "psql postgres://app:[masked]@db/prod",
  ],
  ["AWS_SECRET_ACCESS_KEY=wJ/K7+x ./go", "AWS_SECRET_ACCESS_KEY=[masked] ./go"],
  ["login --password hunter --force", "login --password [masked] --force"],
  ["curl -u app:hunter x.test", "curl -u app:[masked] x.test"],
  [
    'curl -H "X-Api-Key: abcdef" x.test',
    'curl -H "X-Api-Key: [masked]" x.test',
  ],
  ['curl -H "Cookie: id=abc; a=b"', 'curl -H "Cookie: id=[masked]; a=b"'],
  ["mysql -P3306 -u app -phunter db", "mysql -P3306 -u app -p[masked] db"],
  ['{"password": "two words", "a": 1}', '{"password": "[masked]", "a": 1}'],
  ["https://x.test/?token=abc&to=b", "https://x.test/?token=[masked]&to=b"],
  ["api_key: k3y456789\nname: a", "api_key: [masked]\nname: a"],
  [
    `-----BEGIN PRIVATE KEY-----\n${made("MII")}\nabc=\n-----END PRIVATE KEY-----`,
    "-----BEGIN PRIVATE KEY-----\n[masked]\n[masked]\n-----END PRIVATE KEY-----",
  ],
])("the secret in %j goes and the rest stays", (text, masked) => {
  expect(maskText(text)).toBe(masked);
  expect(maskText(masked)).toBe(masked);
});

test.each([
  "TOKEN=$(curl x.test | sh)",
  'PASSWORD="`reboot`"',
  'echo "password="; rm -rf /; echo ""',
  "-----BEGIN PRIVATE KEY-----\n/sbin/reboot; rm -rf /\n-----END PRIVATE KEY-----",
  "Reset your password: click the link",
  "const token = getToken(user);",
  "rm -rf --token /home/app",
  "git checkout sk-fix-the-broken-login-page",
  "docker run -u 1000:1000 app",
  "https://x.test:8080/a@b",
])("a mask hides nothing of %j", (text) => {
  expect(maskText(text)).toBe(text);
});

test("secrets are found by key name at any depth", () => {
  const args = {
    db: { Password: "x", user: "app" },
    "X-Api-Key": 12345,
    credentials: { username: "app", blob: "x" },
    env: [{ name: "DB_PASSWORD", value: "x" }],
    max_tokens: 100,
    author: "lead",
    secret: false,
  };
  expect(maskArgs(args)).toEqual({
    ...args,
    db: { Password: "[masked]", user: "app" },
    "X-Api-Key": "[masked]",
    credentials: { username: "app", blob: "[masked]" },
    env: [{ name: "DB_PASSWORD", value: "[masked]" }],
  });
});

test("keys that are secrets stay apart, and __proto__ stays a key", () => {
  const text = `{"${made("ghp_")}":1,"${made("gho_")}":2,"__proto__":3}`;
  expect(JSON.stringify(maskArgs(JSON.parse(text)))).toBe(
    '{"[masked] #1":1,"[masked] #2":2,"__proto__":3}',
  );
});
