// Which desk a command means, where its settings come from, and where its tokens may go.
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePort, startRedis } from "../support/redis.mjs";
import { makeService } from "../support/service.mjs";

const team = "people: { lead: {}, cfo: {} }\nmanagers: [lead, cfo]\n";
const policy =
  "policies: [{ match: stripe.*, action: require_approval, quorum: 2 }]\n";
const NO_PORT = { DESK_PORT: undefined };

async function home(options) {
  const service = await makeService({ own: true, ...options });
  onTestFinished(() => service.close());
  return service;
}

/** A folder below HOME with these files. */
function folderIn(service, name, files = {}) {
  const cwd = join(service.dir, name);
  mkdirSync(join(cwd, ".git"), { recursive: true });
  for (const [file, text] of Object.entries(files))
    writeFileSync(join(cwd, file), text);
  return cwd;
}

/** Another program's server, which keeps the headers of each request. */
async function stranger() {
  const heard = [];
  const server = createServer((request, response) => {
    heard.push(request.headers);
    response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { heard, port: String(port), url: `http://127.0.0.1:${port}` };
}

const appEnv = ({ url }) =>
  `REDIS_URL=redis://127.0.0.1:1\nSLACK_BOT_TOKEN=xoxb-app\nDESK_URL=${url}\n`;

test("init in a project leaves only the hook there, and every folder then means the same desk", async () => {
  const [desk, app] = await Promise.all([home(), stranger()]);
  const cwd = folderIn(desk, "shop", { ".env": appEnv(app) });
  const init = await desk.desk(["init", "--claude-code"], { cwd });
  expect(init).toMatchObject({ code: 0, stderr: "" });
  expect(init.stdout).toContain(join(desk.configDir, "desk.yaml"));
  expect(readdirSync(cwd).sort()).toEqual([".claude", ".env", ".git"]);

  for (const named of [[], ["policies/claude-code.yaml"]]) {
    const { stdout } = await desk.desk(["policy", "test", ...named], { cwd });
    expect(stdout).toMatch(/claude-code.test.yaml: \d+ passed, 0 failed/);
  }

  await desk.start();
  expect((await desk.desk(["add", "Disk full"], { cwd })).code).toBe(0);
  // Neither the team file in the working folder nor its name makes it another desk.
  for (const place of [
    { cwd: folderIn(desk, "blog"), env: NO_PORT },
    { cwd: desk.configDir },
    { cwd, env: { DESK_CONFIG: join(desk.configDir, "desk.yaml") } },
  ]) {
    expect((await desk.desk([], place)).stdout).toContain("Disk full");
  }
  expect(app.heard).toEqual([]);
});

test("the XDG variables say where the user's own desk is", async () => {
  const desk = await home();
  const [config, state] = ["c", "s"].map((name) => join(desk.dir, name));
  const env = { XDG_CONFIG_HOME: config, XDG_STATE_HOME: state };
  await desk.desk(["init"], { env });
  await desk.desk(["token", "create", "--agent", "bot"], { env });
  expect(readdirSync(desk.dir).sort()).toEqual(["c", "s"]);
  expect(existsSync(join(config, "decision-desk/desk.yaml"))).toBe(true);
  expect((await desk.desk(["token", "list"], { env })).stdout).toContain("bot");
});

test("init --here makes a desk in the folder, which does not take a project's .env", async () => {
  const [desk, app] = await Promise.all([home(), stranger()]);
  const cwd = folderIn(desk, "shop", { ".env": appEnv(app) });
  expect((await desk.desk(["init", "--here"], { cwd })).code).toBe(0);
  const doctor = await desk.desk(["doctor"], { cwd });
  expect(doctor.stdout).toContain(`embedded, with its data in ${cwd}/.desk`);
  expect(readFileSync(join(cwd, ".gitignore"), "utf8")).toBe(
    "desk.env\n.desk/\n",
  );
  expect(existsSync(desk.configDir)).toBe(false);
  expect(app.heard).toEqual([]);
});

test("DESK_CONFIG brings that desk's .env, and the environment wins over it", async () => {
  const desk = await home();
  const ops = folderIn(desk, "ops", {
    "desk.yaml": team,
    ".env": "DESK_DATA=kept\n",
  });
  const cwd = folderIn(desk, "shop", { ".env": "DESK_DATA=wrong\n" });
  const env = { DESK_CONFIG: join(ops, "desk.yaml") };
  const doctor = async (more) =>
    (await desk.desk(["doctor"], { cwd, env: { ...env, ...more } })).stdout;
  expect(await doctor()).toContain(`data in ${ops}/kept`);
  expect(await doctor({ DESK_DATA: "mine" })).toContain(`data in ${cwd}/mine`);
});

test("what npm start read in the clone holds for later commands elsewhere", async () => {
  const [desk, redis] = await Promise.all([home(), startRedis()]);
  onTestFinished(() => redis.close());
  desk.write(".env", `REDIS_URL=${redis.url}\n`);
  await desk.start(["--clone"]);
  const cwd = folderIn(desk, "shop");
  const made = await desk.desk(["token", "create", "--agent", "bot"], { cwd });
  expect((await desk.api(made.stdout.trim()).get("/v1/calls")).status).toBe(
    200,
  );
});

test("a desk with an outside Redis does not begin a second ledger where REDIS_URL is not set", async () => {
  const [desk, redis] = await Promise.all([home(), startRedis()]);
  onTestFinished(() => redis.close());
  await desk.start([], { REDIS_URL: redis.url });
  await desk.stop();
  for (const command of ["start", "token list", "doctor"]) {
    const { code, stdout, stderr } = await desk.desk(command.split(" "));
    expect(code).not.toBe(0);
    expect(stdout + stderr).toContain("REDIS_URL is not set");
  }
});

test("a token from a file goes only to the address that it was stored with", async () => {
  const [desk, app] = await Promise.all([home({ team }), stranger()]);
  await desk.start();
  const lead = await desk.token("--person", "lead");
  const sendAstray = async (whose) => {
    for (const env of [{ DESK_URL: app.url }, { DESK_PORT: app.port }]) {
      expect(await desk.desk([], { env })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(
          `${whose} is for the desk at ${desk.url}`,
        ),
      });
      await desk.desk(["doctor"], { env });
    }
  };
  await sendAstray("The owner's token");
  // A checkout can bring a team file and a .env of its own.
  const cwd = folderIn(desk, "shop", {
    "desk.yaml": team,
    ".env": `DESK_DATA=${desk.dataDir}\nDESK_URL=${app.url}\n`,
  });
  expect((await desk.desk([], { cwd })).code).toBe(1);

  const envFile = join(desk.configDir, ".env");
  writeFileSync(envFile, `DESK_TOKEN=${lead}\n`);
  await sendAstray(envFile);
  expect(app.heard.filter((headers) => headers.authorization)).toEqual([]);
  const sameDesk = { DESK_URL: desk.url.replace("127.0.0.1", "localhost") };
  expect((await desk.desk([], { env: sameDesk })).code).toBe(0);
});

test("commands follow the desk to another port", async () => {
  const desk = await home();
  await desk.start();
  await desk.stop();
  await desk.start([], { DESK_PORT: String(await freePort()) });
  expect((await desk.desk([], { env: NO_PORT })).code).toBe(0);
});

test("once it has had a team, the desk does not start without that or its policy", async () => {
  const desk = await home({ team, policy });
  const [teamFile, policyFile] = ["desk.yaml", "policy.yaml"].map((name) =>
    join(desk.configDir, name),
  );
  await desk.start();
  await desk.stop();
  const expectRefusal = async (words) => {
    expect(await desk.desk(["start"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(words),
    });
    expect(await desk.desk(["doctor"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(words),
    });
    expect((await desk.desk(["demo"])).code).not.toBe(0);
  };
  rmSync(teamFile);
  await expectRefusal("is missing, but this desk has a team");
  writeFileSync(teamFile, team);
  await expectRefusal("names no policy");
  desk.writeTeam(team);
  rmSync(policyFile);
  await expectRefusal("policy.yaml: there is no such file");
  desk.writePolicy(policy);
  await desk.start();
});

test("the user's own team does not take over another desk's ledger", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  const env = { REDIS_URL: redis.url };
  const company = await home({ own: false, team, policy, env });
  await company.start();
  const mine = await home({ env });
  await mine.desk(["init"]);
  expect(await mine.desk(["start"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`last read from ${company.dir}/desk.yaml`),
  });
});
