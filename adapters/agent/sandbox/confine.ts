// Turns a layout into the words that start a command in it: bubblewrap on Linux, and Seatbelt on macOS.
// There is no new namespace for processes or the network, so that background servers, `kill` and localhost work.
import { entryAt } from "../../../src/input/paths.ts";
import { foldersUp } from "../workspace.ts";
import { emptyFileFor } from "./credentials.ts";
import { type Access, accessAt, type Layout } from "./layout.ts";
import { entriesIn } from "./paths.ts";

const { dirname } = process.getBuiltinModule("node:path");

/** A variable that is set inside the sandbox. Nothing that matters for safety may trust it. */
export const SANDBOX_MARKER = "DESK_SANDBOXED";

/** Holds the id of the session whose command started a process. */
export const SESSION_MARKER = "DESK_SESSION";

const ACCELERATOR = /^(?:nvidia.*|dri|kfd|dxg|kvm|accel)$/;

/** The rules that change anything, with parents before their children. */
function rulesOf(layout: Layout): [string, Access][] {
  return [...layout.access]
    .filter(
      ([path, access]) =>
        path !== "/" && accessAt(layout, dirname(path)) !== access,
    )
    .sort(([a], [b]) => a.length - b.length);
}

/** Renaming one of these folders would move a protected path away, and free its name. */
function parentsToPin(layout: Layout): string[] {
  const parents = rulesOf(layout)
    .filter(([, access]) => access !== "write")
    .flatMap(([path]) => foldersUp(dirname(path)))
    .filter((path) => path !== "/")
    .filter((path) =>
      [path, dirname(path)].every((one) => accessAt(layout, one) === "write"),
    );
  return [...new Set(parents)];
}

function mountOf([path, access]: [string, Access]): string[] {
  if (access === "write") return ["--bind", path, path];
  if (access === "read") return ["--ro-bind", path, path];
  if (access !== "hide") return ["--ro-bind", access.copy, path];
  const isFolder = entryAt(path)?.isDirectory();
  return isFolder ? ["--tmpfs", path] : ["--ro-bind", emptyFileFor(path), path];
}

function bubblewrapWords(layout: Layout): string[] {
  const isOpen = accessAt(layout, "/") === "write";
  // A mount point cannot be renamed.
  const pins = parentsToPin(layout).map((path): [string, Access] => [
    path,
    "write",
  ]);
  const rules = [...rulesOf(layout), ...pins].sort(
    ([a], [b]) => a.length - b.length,
  );
  const mounts = rules.map(mountOf);
  const emptied = mounts.filter(([option]) => option === "--tmpfs");
  const devices = entriesIn("/dev")
    .filter(({ name }) => ACCELERATOR.test(name))
    .flatMap(({ name }) => ["--dev-bind", `/dev/${name}`, `/dev/${name}`]);
  // Root needs no capability to write /proc/sys, where it could name a program for the kernel to run.
  const system = [
    ...["--ro-bind", "/", "/", "--dev", "/dev", ...devices],
    ...["--bind", "/proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys"],
    ...["--ro-bind-try", "/proc/sysrq-trigger", "/proc/sysrq-trigger"],
  ];
  return [
    // The user namespace also closes /proc/PID/root and /proc/PID/environ of the processes outside.
    ...["--unshare-user", "--cap-drop", "ALL"],
    ...(isOpen ? ["--dev-bind", "/", "/"] : system),
    ...mounts.flat(),
    ...emptied.flatMap(([, path = ""]) => ["--remount-ro", path]),
    "--",
  ];
}

const SEATBELT_CLOSED = `(deny file-write*)
(allow file-write* (subpath "/dev"))
(deny appleevent-send)
(deny lsopen)
(deny job-creation)
(deny user-preference-write)`;
const SEATBELT_NO_KEYCHAIN = `(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))
(deny network-outbound (remote unix-socket (path-regex #"^/private/tmp/com\\.apple\\.launchd\\.")))`;

function seatbeltRule([path, access]: [string, Access]): string {
  const filter = `(subpath ${JSON.stringify(path)})`;
  if (access === "write") return `(allow file-read-data file-write* ${filter})`;
  if (access === "read")
    return `(allow file-read-data ${filter}) (deny file-write* ${filter})`;
  // Seatbelt cannot put one file in place of another, so a filtered file is hidden whole.
  return `(deny file-read-data file-write* ${filter}) (deny network-outbound (remote unix-socket ${filter}))`;
}

/** In a profile, the last rule that fits decides. */
export function seatbeltProfile(layout: Layout): string {
  const literal = (path: string) => `(literal ${JSON.stringify(path)})`;
  const { absent, links, hidesCredentials } = layout;
  return [
    "(version 1) (allow default)",
    // It is setuid, and so cannot start in a sandbox.
    '(allow process-exec (with no-sandbox) (literal "/bin/ps"))',
    ...(accessAt(layout, "/") === "write" ? [] : [SEATBELT_CLOSED]),
    ...(hidesCredentials ? [SEATBELT_NO_KEYCHAIN] : []),
    ...rulesOf(layout).map(seatbeltRule),
    ...[...absent, ...links.map(([path]) => path)].map(
      (path) => `(deny file-write* ${literal(path)})`,
    ),
    ...parentsToPin(layout).map(
      (path) => `(deny file-write-unlink ${literal(path)})`,
    ),
  ].join("\n");
}

/** `program` is the path of bwrap or of sandbox-exec. The command's own words follow these. */
export function confinement(program: string, layout: Layout): string[] {
  const words = program.endsWith("/sandbox-exec")
    ? ["-p", seatbeltProfile(layout)]
    : bubblewrapWords(layout);
  const removed = layout.removedVariables.flatMap((name) => ["-u", name]);
  // A cache and the project are on different mounts, and root cannot give files to others here.
  const settings = [
    `UV_LINK_MODE=${process.env.UV_LINK_MODE ?? "copy"}`,
    ...(process.getuid?.() === 0 ? ["TAR_OPTIONS=--no-same-owner"] : []),
  ];
  return [
    "/usr/bin/env",
    ...removed,
    `${SANDBOX_MARKER}=1`,
    ...(layout.session ? [`${SESSION_MARKER}=${layout.session}`] : []),
    ...settings,
    program,
    ...words,
  ];
}
