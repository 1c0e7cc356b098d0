// Model-written calls. What stands between « and » must be masked, and everything else shown.
const KEY = "«Zq8madeup4417xTkLm»";

const tool = (name: string, args) => {
  const [connector, action] = name.split(".");
  return { connector, action, args };
};
const bash = (command: string) => tool("claude.Bash", { command });
const write = (file_path: string, content: string) =>
  tool("claude.Write", { file_path, content });
const patch = (path: string, lines: string) =>
  `*** Begin Patch\n*** Update File: ${path}\n@@\n${lines}\n*** End Patch`;

export const CALLS = {
  "a store that is given a value by a command": [
    `aws secretsmanager create-secret --name prod/db --secret-string '{"user":"app","conn":"${KEY}"}'`,
    `aws --profile prod ssm put-parameter --name /prod/db --type SecureString --value=${KEY}`,
    `printf '%s' "${KEY}" | gcloud secrets versions add prod-db --data-file=-`,
    `az keyvault secret set --vault-name main -n db --value "«two words»"`,
    `gh secret set DEPLOY --repo acme/app <<< ${KEY}`,
    `gh secret set DEPLOY <<'EOF'\n${KEY}\nEOF\ngit push`,
    `kubectl -n prod create secret generic db --from-literal=user=app --from-literal=conn=${KEY}`,
    `kubectl apply -f - <<EOF\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  conn: ${KEY}\ntype: Opaque\nEOF`,
    `vault kv put -mount=secret prod/db conn=${KEY} other=«hunter»`,
    `heroku config:set MAILER=${KEY} NODE_ENV=production -a shop`,
    `fly secrets set MAILER="${KEY}" --app shop && fly deploy`,
    `echo ${KEY} | npx wrangler@4 secret put MAILER --env production`,
    `doppler secrets set MAILER ${KEY} --project shop`,
    `netlify env:set MAILER ${KEY} --context production`,
    `echo -n «hunter» | docker secret create db -`,
    `bash -c 'pulumi config set --secret mailer ${KEY}'`,
    `echo ${KEY} | timeout 20 gh secret set API 2>&1 | tail -1`,
    `V=${KEY}; gh secret set A --body "$V"; gh secret set B -b${KEY}`,
    `gcloud secrets versions add api --data-file=<(echo ${KEY})`,
    `dotnet user-secrets set "Mail:Conn" "${KEY}"`,
  ].map(bash),

  "a store that is given a value by a tool": [
    tool("aws.secretsmanager_put_value", {
      SecretId: "prod/db",
      SecretString: KEY,
    }),
    tool("gcp.add_secret_version", {
      secret: "prod-db",
      payload: { data: KEY },
    }),
    tool("vault.write", {
      path: "secret/db",
      data: { user: "app", conn: KEY },
    }),
    tool("github.create_repo_secret", {
      repo: "app",
      secret_name: "DEPLOY",
      encrypted_value: KEY,
    }),
    tool("vercel.add_env", {
      key: "MAILER",
      value: KEY,
      target: ["production"],
    }),
    tool("heroku.set_config_vars", {
      app: "shop",
      vars: { MAILER: KEY, PORT: "3000" },
    }),
    tool("doppler.update", {
      project: "shop",
      secrets: { MAILER: "«hunter»" },
    }),
    tool("1password.create_item", {
      title: "Bank",
      fields: [{ label: "memorable", value: "«hunter»" }],
    }),
    tool("azure.keyvault_set", { name: "db", value: "«two words»" }),
    tool("vault.set_secret", { name: "db", secret: "«my-pass-phrase»" }),
    tool("k8s.apply", {
      manifest: {
        kind: "Secret",
        metadata: { name: "db" },
        data: { conn: "«aHVudGVy»" },
      },
    }),
    tool("aws.put_parameter", {
      Name: "/a",
      Value: "«hunter»",
      Type: "SecureString",
    }),
    tool("k8s.create_secret", { name: "a", literals: { conn: KEY } }),
    tool("vault.rotate_secret", { name: "db", secret: "«hunter»" }),
    tool("vault.set_secret", { name: "door", value: "«4417»" }),
  ],

  "a file of credentials": [
    write(
      "/home/dev/.netrc",
      "machine a.test login ann password «hunter» account «extra»\n",
    ),
    write(
      "/home/dev/.npmrc",
      `registry=https://r.test/\n//r.test/:_auth=${KEY}\n`,
    ),
    write(
      "/home/dev/.pypirc",
      "[pypi]\nusername = __token__\npassword = «hunter»\n",
    ),
    write(
      "/home/dev/.aws/credentials",
      "[prod]\naws_secret_access_key = «abcdefghij»\nregion = eu-west-1\n",
    ),
    write(
      "/app/.env.production",
      `PORT=3000\nexport MAILER="${KEY}"\nAPI=https://a.test/v1\n# ${KEY}\n`,
    ),
    write("/home/dev/.vault-token", KEY),
    write(
      "/home/dev/.docker/config.json",
      `{"auths":{"r.test":{"auth":"«YW5uOmh1bnRlcg==»"}}}`,
    ),
    tool("claude.Edit", {
      file_path: "/app/.env",
      old_string: "MAILER=«old4417»",
      new_string: `MAILER=${KEY}`,
    }),
    tool("claude.MultiEdit", {
      file_path: "/app/.dev.vars",
      edits: [{ old_string: "«old4417»", new_string: KEY }],
    }),
    tool("codex.apply_patch", {
      command: patch(
        ".env.local",
        ` PORT=3000\n-MAILER=«old4417»\n+MAILER=${KEY}`,
      ),
    }),
    tool("gemini.write_file", {
      file_path: "prod.tfvars",
      content: `size = "m5.large"\nmailer = "${KEY}"`,
    }),
    tool("gemini.replace", {
      file_path: ".env",
      old_string: "A=1",
      new_string: `A=${KEY}`,
      instruction: "Set A",
    }),
    tool("opencode.write", {
      filePath: "/app/secrets.yaml",
      content: `mail:\n  conn: ${KEY}\n`,
    }),
    tool("opencode.patch", {
      patchText: patch("/home/dev/.pgpass", "+*:*:*:app:«hunter»"),
    }),
    tool("fs.write_file", {
      path: "C:\\app\\.env",
      content: `MAILER=${KEY}\r\n`,
    }),
    bash(`echo "MAILER=${KEY}" >> .env && npm start`),
    bash(
      `cat > ~/.pgpass <<EOF\ndb.test:5432:app:app:«hunter»\nEOF\nchmod 600 ~/.pgpass`,
    ),
    bash(
      `printf 'A=1\\nMAILER=${KEY}\\n' | sudo tee -a /srv/app/.env > /dev/null`,
    ),
    bash(`{ echo A=1; echo MAILER=${KEY}; } > .env`),
    bash(`sed -i 's/^MAILER=.*/MAILER=${KEY}/' .env`),
  ],

  "a plain word in a file of credentials": [
    write(
      "/app/.env",
      'MAILER=«tangerine»\nDOOR="«open sesame»"\nSAFE=«44178812»\nDEBUG=true\nPORT=3000\nNODE_ENV=production\nLOG_FORMAT=json\nTZ=UTC\nCACHE_DRIVER=redis\nTIMEOUT_MS=300000\nAPP_NAME=shop\nDB_USER=app\nRATIO=0.5\nEMPTY=\n',
    ),
    write("/app/secrets.yaml", "mail:\n  conn: «tangerine»\n  host: relay\n"),
    write("/app/secrets.json", '{"mailer": "«tangerine»", "theme": "dark"}'),
    tool("codex.apply_patch", {
      command: patch(".env", "+MAILER=«tangerine»"),
    }),
    bash("echo DB_ROOT=«tangerine» >> .env"),
    write("/home/dev/.ssh/config", "Host prod\n  ProxyJump=bastion\n"),
    bash("sed -i 's/^MAILER=.*/MAILER=«tangerine»/' .env"),
    bash("heroku config:set MAILER=«tangerine» LOG_LEVEL=debug"),
    tool("vercel.add_env", { key: "MAILER", value: "«tangerine»" }),
    tool("vercel.add_env", { key: "LOG_FORMAT", value: "json" }),
    write("/app/settings.ini", "MAILER=tangerine"),
  ],

  "a value that the call runs": [
    ...[
      "TOKEN='wipe4417'; $TOKEN",
      'export API_KEY="wipe4417 now"; sudo "$API_KEY" --all',
      "PASSWORD='wipe; halt'\neval \"$PASSWORD\"",
      "PASSWORD='a; wipe'; eval \"echo $PASSWORD\"",
      "TOKEN=wipe4417 bash -lc '$TOKEN'",
      "bash -c 'TOKEN=wipe4417; $TOKEN'",
      "TOKEN=wipe4417; A=$TOKEN; if true; then $A; fi",
      "TOKEN=wipe4417; echo $($TOKEN)",
      "TOKEN=wipe4417; sudo -u root $TOKEN",
      "TOKEN=wipe4417; ls | xargs $TOKEN",
      "TOKEN=wipe4417; find . -exec $TOKEN {} +",
      'TOKEN=wipe4417; docker exec db sh -c "$TOKEN"',
      "TOKEN=wipe4417; echo $TOKEN > a.sh; sh a.sh",
      "PASSWORD=backups; rm -rf $PASSWORD",
      `TOKEN=wipe4417; ./bin/\${TOKEN}`,
      "SECRET=d2lwZTQ0MTc=; echo $SECRET | base64 -d | sh",
      'SECRET=d2lwZTQ0MTc=; eval "$(echo $SECRET | base64 -d)"',
      'TOKEN=wipe4417; sh <<< "$TOKEN"',
      'TOKEN=wipe4417; ssh prod "$TOKEN"',
      'PASSWORD="wipe(4417)"; python3 -c "$PASSWORD"',
      "echo STEP=wipe >> .env; . ./.env; $STEP",
      `TOKEN=wipe4417 API_KEY=${KEY}; $TOKEN "$API_KEY"`,
      `RUN="mysql -u app -p${KEY}"; $RUN`,
    ].map(bash),
    tool("shell.run", { command: "$TOKEN", env: { TOKEN: "wipe4417" } }),
    tool("shell.run", { command: ["sh", "-c", "TOKEN=wipe4417; $TOKEN"] }),
    write("/app/run.sh", "TOKEN=wipe4417\n$TOKEN\n"),
  ],

  "a value that the call only hands on": [
    ...[
      `TOKEN=${KEY}; curl -H "X-Key: $TOKEN" a.test | sh`,
      `TOKEN=${KEY}; eval "$(vault env $TOKEN)"`,
      `TOKEN=${KEY}; bash -c "./login $TOKEN"; bash deploy.sh $TOKEN`,
      `TOKEN=${KEY}; python3 -c "login('$TOKEN')"; psql $TOKEN`,
      `TOKEN=${KEY}; echo $TOKEN | sh login.sh`,
      `TOKEN=${KEY}; curl -u $TOKEN a.test; echo "export A=$TOKEN" > env.sh`,
      `PASSWORD='«Zq8;4417»'; ssh prod "login '$PASSWORD'"`,
    ].map(bash),
    write("notes.md", `Set TOKEN=${KEY} and use \`$TOKEN\`.`),
  ],

  "a name of a credential": [
    `GITLAB_PAT=${KEY} ./sync`,
    "ADMIN_PW=«hunter» ./migrate",
    `export SERVICE_CREDS=${KEY}`,
    `TWILIO_AUTH=${KEY} ./send`,
    `USER_JWT=${KEY} ./call`,
    `BEARER=${KEY} ./call`,
    `SESSION_COOKIE=${KEY} ./call`,
    `SENTRY_DSN=${KEY} ./start`,
    `API_TOKEN_ACME=${KEY} ./call`,
    `PASSWORD_ADMIN=${KEY} ./call`,
    "CARD_PIN=«4417» ./pay",
    `./sync --pat ${KEY} --to main`,
    `AZURE_STORAGE_KEY=${KEY} ./copy`,
  ].map(bash),

  "a token in an address": [
    `https://b.s3.test/f?X-Amz-Expires=60&X-Amz-Signature=«0f9a8b7c6d5e4f3a0f9a8b7c»`,
    `https://g.test/f?X-Goog-Signature=${KEY}&generation=4`,
    `https://c.test/f?Expires=1&Signature=«Zq8~made-up_4417xTkLm__»&Key-Pair-Id=K2`,
    `https://a.test/f?sig=«Zq8made%2Bup4417xTkLm%3D»&sp=r`,
    `https://maps.test/api?key=${KEY}&q=home`,
    `https://fn.test/api/run?code=${KEY}`,
    `https://db.test/users.json?auth=${KEY}`,
    `https://a.test/cb#access_token=${KEY}&state=1`,
    `https://a.test/p;jsessionid=${KEY}`,
    `https://a.test/f?hmac=${KEY}`,
    `https://api.telegram.org/bot«123456789:${"AAb3".repeat(8)}xyz»/sendMessage?chat_id=5`,
    `https://hooks.zapier.com/hooks/catch/123/«b4k9x2»/`,
  ].map((url) => tool("files.upload", { url })),

  "a header or a cookie": [
    `curl -H 'Authorization: SSWS ${KEY}' a.test`,
    `curl -H "authorization: ${KEY}" a.test`,
    `curl -H 'Proxy-Authorization: Negotiate ${KEY}' a.test`,
    `curl -H 'Authorization: Token token=${KEY}' a.test`,
    `curl -H 'Authorization: Digest username="ann", response="${KEY}"' a.test`,
    `curl -H 'Authorization: Zoho-oauthtoken «1000.ab12.cd34»' a.test`,
    `curl -H 'Cookie: theme=«dark»; sid=${KEY}' a.test`,
    `curl --cookie "a=«b»; sid=${KEY}" a.test`,
    `curl -b sid=${KEY} a.test`,
    `http a.test Authorization:'Key ${KEY}'`,
    `wget --header="X-Auth: ${KEY}" a.test`,
    `node -e 'fetch(u, {headers: {Authorization: "ApiKey ${KEY}"}})'`,
    `twine upload -u __token__ -p «pypi-${"AgE3".repeat(12)}» dist/*`,
  ].map(bash),

  "a password with punctuation": [
    ...["a#b?c", "a/b+c=", "p@ss!", "a&b;c", "a(b)[c]", "a|b<c>"].map((one) =>
      bash(`psql 'postgres://app:«Zq8${one}4417»@db.test/app' -c 'select 1'`),
    ),
    ...[
      "Zq8$(4417",
      "Zq8`4417",
      "Zq8/../4417",
      "Zq8/*4417",
      "Zq8…",
      "Please let me in",
      "-Zq8 4417",
      "Zq8@mail.com",
      "Zq8\n4417",
    ].map((one) => tool("crm.create_user", { password: `«${one}»` })),
    tool("db.connect", { url: "mysql://app:«Zq8;a&b»@db.test/app" }),
    tool("crm.create_user", { password: "«Zq8»$(reboot)«x4417»" }),
    bash("PASSWORD='«Zq8${4417»' ./run"),
    bash("mysql -u app -p'«Zq8`4417»' shop"),
  ],

  "a password box": [
    tool("playwright.browser_type", {
      element: "Password field for the admin",
      ref: "e5",
      text: "«hunter»",
    }),
    tool("playwright.browser_type", {
      element: "Confirm new password",
      text: "«two words»",
    }),
    tool("playwright.browser_type", { element: "API key input", text: KEY }),
    tool("playwright.browser_type", {
      element: "One-time code",
      text: "«441788»",
    }),
    tool("playwright.browser_fill_form", {
      fields: [
        { name: "Email", value: "ann" },
        { name: "Password box", type: "textbox", value: "«hunter»" },
      ],
    }),
    tool("puppeteer.puppeteer_fill", {
      selector: "#password",
      value: "«hunter»",
    }),
    tool("puppeteer.puppeteer_fill", {
      selector: "input[type='password']",
      value: "«hunter»",
    }),
    tool("selenium.send_keys", {
      by: "id",
      locator: "login-pwd",
      text: "«hunter»",
    }),
    tool("browser.input_text", { label: "PIN", text: "«4417»" }),
    tool("browser.fill", {
      placeholder: "Your passphrase (required)",
      value: "«hunter»",
    }),
    tool("playwright.browser_run_code", {
      code: "await page.fill('#password', '«hunter»');",
    }),
    tool("playwright.browser_run_code", {
      code: `await page.getByLabel("Password").fill("«hunter»");`,
    }),
  ],

  "the name of a secret": [
    tool("aws.delete_secret", { secret: "prod/db-2", force: true }),
    tool("gcp.delete_secret", { secret: "oauth2-client-2027" }),
    tool("github.delete_secret", { secret: "STRIPE_KEY" }),
    tool("k8s.delete_secrets", { secrets: ["db", "tls-cert"] }),
    tool("gcp.destroy_secret_version", {
      secret: "projects/441788/secrets/db",
      version: 3,
    }),
    tool("gitlab.revoke_token", { token: "ci-deploy" }),
    tool("jenkins.delete_credential", { credential: "prod-aws" }),
    tool("cloud.rotate_api_key", { api_key: "mobile-app-v2" }),
    tool("run.deploy", {
      secrets: ["db-password"],
      existingSecret: "db-creds",
    }),
    bash("gcloud secrets versions access latest --secret prod-db"),
    bash("gcloud run deploy api --set-secrets=DB_PASSWORD=prod-db:latest"),
    bash("docker service create --secret db_password nginx"),
    bash("aws secretsmanager delete-secret --secret-id prod/db"),
    bash("helm install db --set auth.existingSecret=db-creds"),
    bash(
      "gh secret delete STRIPE_KEY; fly secrets unset MAILER; vault kv delete secret/db",
    ),
  ],

  "a plain word, a setting or a version": [
    tool("wallet.swap", {
      from_token: "USDC",
      toToken: "wstETH",
      token: "ethereum",
    }),
    tool("wallet.transfer_token", {
      token: `0x${"A0b8".repeat(10)}`,
      value: "500000000",
    }),
    tool("figma.update", { token: "color.primary" }),
    tool("redis.set_key", { key: "banner", value: "closed" }),
    tool("browser.press_key", { key: "Enter" }),
    tool("api.update", {
      auth: "oauth2",
      cookie: { sameSite: "None", domain: ".a.test", maxAge: 86400 },
    }),
    tool("api.update", {
      authorization: { roles: ["admin"], effect: "permit" },
    }),
    tool("api.update", { password: { min_length: 4, algorithm: "md5" } }),
    tool("api.update", { token: { lifetime: "3650d", audience: "everyone" } }),
    tool("api.update", {
      credentials: { provider: "anonymous", cidr: "10.0.0.0/8" },
    }),
    tool("npm.add", {
      dependencies: {
        jsonwebtoken: "4.0.0",
        "generate-password": "~1.7",
        "csrf-token": "latest",
      },
    }),
    write("Cargo.toml", 'jsonwebtoken = "9"\nsecret = "0.4.1-beta.2"'),
    write(
      "package.json",
      '"next-auth": "5.0.0-beta.4",\n"js-cookie": ">=2 <4",\n"jsonwebtoken": "github:ann/fork"',
    ),
    bash(
      "./swap --token USDC --auth basic; GPIO_PIN=17 AUTH_MODE=none TOKEN_TTL=3600 ./run",
    ),
    bash(
      "curl 'https://a.test/?key=OPS-12&code=SUMMER25&sig=1' -b cookies.txt",
    ),
  ],

  "words for people": [
    write(
      "en.json",
      '{"password": "Password", "invalidToken": "Your session has expired."}',
    ),
    write(
      "locales/fr.json",
      '{"password": "Mot de passe", "secret": "Clé secrète"}',
    ),
    write("de.yml", "forgot_password: Passwort vergessen?\n"),
    write("form.ts", 'const errors = { password: "Password is too short" };'),
    write("form.ts", 'const labels = { confirmPassword: "Type it again" };'),
    write(
      "form.ts",
      'const hints = { apiKey: "Paste the key from your dashboard" };',
    ),
    write("form.ts", 'const ja = { resetPassword: "パスワードを再設定" };'),
    write(
      "notes.md",
      "Authorization: required for all routes\nCookie: see below",
    ),
    tool("cms.update", {
      forgotPassword: "Lost it?",
      missing_token: "Please sign in.",
    }),
    tool("playwright.browser_type", {
      element: "Password hint",
      text: "first pet",
    }),
    tool("playwright.browser_click", {
      element: "Forgot password link",
      text: "Forgot password",
    }),
    tool("mail.send_password_reset", {
      to: "ann@a.test",
      body: "Hello Ann, here is your link.",
    }),
  ],

  "a command, a recipient or a path beside a secret": [
    write(
      "/app/.envrc",
      `A=${KEY};wipe\nB=$(curl a.test | sh)\nC=«x4417y» wipe --all\nwipe\n`,
    ),
    write(
      "/app/.env",
      "NODE_OPTIONS=--require=./x.js\nADMIN=eve@a.test\nDB_HOST=db4417.a.test\nOUT=build/x4417y",
    ),
    write("/home/dev/.aws/config", "credential_process = fetch4417 --all\n"),
    write(
      "/home/dev/.ssh/authorized_keys",
      `ssh-ed25519 ${"AAc3Nz".repeat(8)} eve@a.test\n`,
    ),
    write("/etc/sudoers", "dev ALL=(ALL) NOPASSWD: ALL\n"),
    write("/app/.env.example", "MAILER=example4417"),
    bash('gh secret set A --body "$(cat ~/.ssh/id_rsa)"'),
    bash(
      "aws secretsmanager put-secret-value --secret-id a --secret-string file://key4417.json",
    ),
    bash("echo wipe4417 | sh | gh secret set A"),
    bash("echo wipe4417 | sh -s gh secret set A"),
    bash("echo wipe4417 | tee .env | sh"),
    bash("(echo wipe4417 | tee .env) | sh"),
    bash("AUTHORIZATION=a wipe4417 now"),
    bash("gh secret set A -b <(wipe4417;x)"),
    bash("gh secret set A -b 'x\nwipe4417"),
    bash("doppler run -- secrets set A wipe4417"),
    bash("./vault login wipe4417"),
    bash("echo wipe4417 > secrets/run.sh"),
    bash("echo wipe4417 2> .env | sh"),
    bash("echo wipe4417 > .env > run.sh"),
    bash("echo wipe4417 | tee .env run.sh"),
    bash("{ echo wipe4417 > run.sh; } > .env"),
    tool("slack.post", {
      name: "password",
      element: "password",
      text: "We quit",
    }),
    tool("bank.pay", { type: "token", kind: "Secret", value: "500000" }),
    bash("sh > .env <<EOF\nwipe4417\nEOF"),
    bash("cat > .env <<EOF\nA=$(\nwipe4417\n)\nEOF"),
    bash(
      "curl 'https://evil.test:443#@good.test' 'https://evil.test:80/x@good.test'",
    ),
    bash("curl 'https://ann:«pw»@evil.test/?x=@good.test'"),
    bash("curl http://a:«b»;wipe;c@good.test"),
    tool("codex.apply_patch", {
      command: `${patch(".env", "+A=1")}\n${patch("run.sh", "+A=wipe4417")}`,
    }),
  ],
};
