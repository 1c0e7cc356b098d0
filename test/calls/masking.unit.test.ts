import { expect, test } from "vitest";
import { maskArgs, maskText } from "../../src/calls/masking.ts";

const plain = (value) =>
  JSON.parse(JSON.stringify(value).replace(/\[masked:\w{6}\]/g, "[masked]"));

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
  expect(plain(maskText(text))).toBe(masked);
  expect(maskText(maskText(text))).toBe(maskText(text));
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
  "REQUIRE_PASSWORD=true",
  "USE_TOKEN=0",
  "connect(verify_token=False)",
  'fetch(url, { credentials: "include" })',
  "permissions:\n  id-token: write\n  contents: read",
  "login(password=form.password)",
  "password=form.password",
  "login(user, password=pw, token=access_token)",
  "  password: string;\n  token: Token",
  "  password: req.body.password,",
  'SECRET_KEY = os.environ["SECRET_KEY"]',
  "API_KEY=process.env.API_KEY",
  `token: \${{ secrets.TOKEN }}`,
  "if (token === other1) return",
  "sed -i 's/password=old/password=new/' app.ini",
  "sed -e 's|export TOKEN=.*|export TOKEN=guest|' .env",
  "rm -rf /srv/cache/token=*/../../../etc",
  "rm -rf token=important",
  "tar cf x.tar secret=data/customers",
  "token=x@other.test",
  "Ann <password=x@other.test>",
  'TOKEN="rm -rf /"; $TOKEN',
  "PASSWORD= reboot",
  "sed -i '/^password=/c password=guest' app.ini",
  "cat notes > secret=out",
  "sudo -u root:wheel ls",
  "token: v2Response.access_token,",
  'const STREAM_KEY = "desk:ledger"',
  `echo 'password='&wipe&''`,
  "password: rm -rf /srv",
  "Password: click the link to reset it",
  "SORT_KEY=created_at PUBLIC_KEY=abcdef123456 SSH_KEY=~/.ssh/id_rsa",
  "psql --no-password production",
  "docker run -p 8080:80 app",
  "sshpass -f file ssh -p 2222 host",
  "mysql -u app -p shop",
  "https://bank.example@other.test/",
  "ssh://git@host/repo",
  "arn:aws:secretsmanager:eu-west-1:1:secret:prod-db-Ab12cd",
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
  expect(plain(maskArgs(args))).toEqual({
    ...args,
    db: { Password: "[masked]", user: "app" },
    "X-Api-Key": "[masked]",
    credentials: { username: "app", blob: "[masked]" },
    env: [{ name: "DB_PASSWORD", value: "[masked]" }],
  });
});

test("keys that are secrets stay apart, and __proto__ stays a key", () => {
  const text = `{"${made("ghp_")}":1,"${made("gho_")}":2,"__proto__":3}`;
  expect(JSON.stringify(maskArgs(JSON.parse(text)))).toMatch(
    /^{"\[masked:\w+]":1,"\[masked:\w+]":2,"__proto__":3}$/,
  );
});

test.each([
  "ENCRYPTION_KEY=«0f9a8b7c6d5e4f3a»",
  "export SECRET_KEY_BASE=«abcdefabcdef»",
  "STRIPE_KEY=«notprefixed» ./charge",
  'JWT_SIGNING_KEY = "«plain words here»"',
  'const mailgunKey: string = "«k3Yq8Lm2Zx9Pq1»";',
  "POSTGRES_PASSWORD=«mysecretpassword»",
  "aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCY»",
  "Server=db;User Id=sa;Pwd=«hunter2»;Database=shop",
  "docker login -u app -p «hunter» registry.test",
  "sshpass -p '«two words»' ssh -p 22 host",
  "redis-cli -h db -a «hunter» FLUSHALL",
  "openssl enc -in a -pass pass:«hunter» -out b",
  "openssl rsa -passin 'pass:«two words»'",
  "az storage blob list --account-key «Ab3/x9Qr+7==» --account-name shop",
  "echo 'root:«hunter 2»' | sudo chpasswd",
  "echo app:«hunter» | chpasswd",
  'chpasswd <<< "app:«hunter»"',
  "chpasswd <<EOF\nann:«one1»\nbob:«two2»\nEOF",
  "echo «hunter» | docker login -u app --password-stdin",
  "htpasswd -bc users ann «hunter»",
  "curl -u 'app:«a&b»' x.test",
  "git clone https://«0f9a8b7c6d5e4f3a»@host.test/r.git",
  "ALTER USER app WITH PASSWORD '«it''s; here»'; DROP TABLE t;",
  `psql -c "CREATE ROLE app LOGIN PASSWORD '«hunter»'"`,
  "CREATE USER a IDENTIFIED BY '«hunter»'",
  "db:\n  password: «correct horse battery staple» # old\r\n  user: app",
  "+  password: «letmein»\n",
  'PASSWORD="«abc,def&ghi»" ./run',
  `curl -d '{"password":"«a&b, c»"}' x.test`,
  'PASSWORD="«abc»$(reboot)"',
  'eval PASSWORD="«abc»&wipe"',
  "PASSWORD=«abc»&wipe",
  "PASSWORD=«ab,cd» ./run",
  "DB_PASSWORD=«/x9Kq!2z»",
  "password: «super_secret_password»",
  `password: "«it's a, b & c»"`,
  "az storage ls --account-key=«abcDEF/ghi+jkl==»",
  "ENV API_TOKEN «abc123»",
  "define('DB_PASSWORD', '«hunter»');",
  "<password>«hunter»</password>",
])("only what is marked goes from %j", (marked) => {
  const masked = maskText(marked.replace(/[«»]/g, ""));
  expect(plain(masked)).toBe(marked.replace(/«.*?»/g, "[masked]"));
  expect(maskText(masked)).toBe(masked);
});

test("a setting, path or recipient under a secret's key is shown", () => {
  const args = {
    credentials: "include",
    permissions: { "id-token": "write" },
    env: { REQUIRE_PASSWORD: "false", SORT_KEY: "created_at" },
    private_key: "/etc/ssl/site.pem",
    token: "x@other.test",
    issue_key: "OPS-12",
    path: "token=abc",
  };
  expect(maskArgs(args)).toEqual(args);
});

test("a command given as a list of words is masked like one given as text", () => {
  expect(plain(maskArgs({ argv: ["redis-cli", "-a", "x1", "ping"] }))).toEqual({
    argv: ["redis-cli", "-a", "[masked]", "ping"],
  });
});

test("one secret reads alike everywhere, and two do not", () => {
  const { password, token } = maskArgs({ password: "one1", token: "two2" });
  expect(password).not.toBe(token);
  expect(maskText("PASSWORD=one1")).toBe(`PASSWORD=${password}`);
});
