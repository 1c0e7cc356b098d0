import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launchdService } from "../../../cli/background/service-manager.ts";
import { ALLOWED, hookedDesk, ownDesk } from "./own-desk.ts";

const ODD = `a b%h $HOME \${X} &<"'é`;
const onLinux = test.runIf(process.platform === "linux");
const hasAnalyzer = !spawnSync("systemd-analyze", ["--version"]).error;
const unitOf = (it) =>
  join(it.HOME, ".config/systemd/user/decision-desk.service");
const json = async (it, ...args) =>
  JSON.parse(await it.succeed([...args, "--json"]));

/** A systemctl whose `start` runs the unit, as long as it has no odd character. */
function runUnits(it) {
  it.manager(`
case "$2" in start) ;; is-active) exec flock -nE0 "$HOME/active" false ;; *) exit 0 ;; esac
unit="$HOME/.config/systemd/user/$4"
cd "$(sed -n 's/^WorkingDirectory=//p' "$unit")"
eval flock "$HOME/active" env -i $(sed -n 's/^Environment=//p' "$unit") $(sed -n 's/^ExecStart=//p' "$unit") >/dev/null 2>&1 </dev/null &`);
}

onLinux(
  "the service replaces a desk that a hook started, hooks go through it, and it comes out again",
  async () => {
    const it = await hookedDesk();
    runUnits(it);
    await it.read();
    const byService = { installed: true, started_by: "service", url: it.url };
    expect(await json(it, "service", "install")).toMatchObject(byService);
    expect(it.managerCalls()).toContain(`--user enable ${unitOf(it)}`);
    expect(it.running()).toHaveLength(1);

    await it.succeed(["stop"]);
    expect(it.managerCalls()).toContain("--user stop decision-desk.service");
    expect(await json(it, "service", "status")).toMatchObject({
      running: false,
    });
    expect(await it.read()).toEqual(ALLOWED);
    expect(it.managerCalls().match(/--user start/g)).toHaveLength(2);

    expect(await json(it, "service", "uninstall")).toMatchObject({
      removed: true,
    });
    expect(it.managerCalls()).toContain("--user disable decision-desk.service");
    expect(existsSync(unitOf(it))).toBe(false);
  },
);

onLinux(
  "with no manager the install fails aloud, and a hook still starts the desk",
  async () => {
    const it = await hookedDesk();
    it.manager("echo 'Failed to connect to bus' >&2; exit 1");
    expect(await it.desk(["service", "install"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/not running.*Failed to connect to bus/),
    });
    expect(await it.read()).toEqual(ALLOWED);
    expect(await json(it, "service", "status")).toMatchObject({
      active: false,
      started_by: "hook",
    });
    await it.succeed(["service", "uninstall"]);
    expect(existsSync(unitOf(it))).toBe(false);
    expect(it.running()).toHaveLength(1);
  },
);

onLinux("a desk that does not come up is no success", async () => {
  const it = await ownDesk({ env: { REDIS_URL: "/absent/secret.sock" } });
  runUnits(it);
  const { code, stderr } = await it.desk(["service", "install"]);
  expect(stderr).toMatch(/did not start.*journalctl/);
  expect(code).toBe(1);
  expect(readFileSync(unitOf(it), "utf8")).not.toContain("secret.sock");
});

onLinux("a desk in a folder gets a service of its own", async () => {
  const it = await ownDesk();
  runUnits(it);
  await it.succeed(["init", "--here"]);
  const { file } = await json(it, "service", "install");
  expect(file).not.toBe(unitOf(it));
  expect(it.running()).toMatchObject([{ dataDir: join(it.project, ".desk") }]);
  await it.succeed(["service", "uninstall"]);
  expect(it.running()).toEqual([]);
});

test("a team file at fault is named, and nothing is installed", async () => {
  const it = await ownDesk();
  mkdirSync(it.config, { recursive: true });
  writeFileSync(join(it.config, "desk.yaml"), "people: [");
  expect((await it.desk(["service", "install"])).stderr).toContain("desk.yaml");
  expect(it.managerCalls()).toBe("");
});

test.runIf(hasAnalyzer)(
  "systemd reads odd paths in the unit as they are",
  async () => {
    const it = await ownDesk({ home: ODD });
    await it.desk(["service", "install"]);
    // It reads the file and starts nothing. At this level it prints what it has read.
    const analyze = (SYSTEMD_LOG_LEVEL) =>
      spawnSync("systemd-analyze", ["--user", "verify", unitOf(it)], {
        env: { ...it.env, XDG_RUNTIME_DIR: it.top, SYSTEMD_LOG_LEVEL },
        encoding: "utf8",
      });
    expect(analyze("warning")).toMatchObject({ status: 0, stderr: "" });
    const { stdout } = analyze("debug");
    expect(stdout).toContain(`Environment: HOME=${it.HOME}\n`);
    expect(stdout).toContain(`WorkingDirectory: ${it.config}/launchers\n`);
    // systemd turns $$ into $ only as it starts the program.
    expect(stdout).toContain(String.raw`a b%h \$\$HOME \$\${X} &<\"'é/.config`);
  },
);

test("a launchd agent is a property list with odd paths as they are, and is loaded and unloaded", async () => {
  const it = await ownDesk({ home: ODD });
  it.manager(`
loaded="$HOME/loaded"
case "$1" in
  bootstrap) : > "$loaded" ;;
  bootout) rm "$loaded" ;;
  print) test -e "$loaded" && echo "state = running" ;;
esac`);
  const service = launchdService("decision-desk", it.env);
  const command = ["/bin/sh", ODD, "start"];
  await service.install({ command, folder: it.HOME, variables: { A: ODD } });
  const read =
    "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
  const plist = execFileSync("python3", ["-c", read, service.file]);
  expect(JSON.parse(plist)).toMatchObject({
    Label: "decision-desk",
    ProgramArguments: command,
    WorkingDirectory: it.HOME,
    EnvironmentVariables: { A: ODD },
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
  });

  await service.start();
  expect(await service.isActive()).toBe(true);
  await service.stop();
  expect(await service.isActive()).toBe(false);
  await service.uninstall();
  expect(existsSync(service.file)).toBe(false);
});
