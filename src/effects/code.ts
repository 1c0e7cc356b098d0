// Code in another language is not parsed. It is `run` unless its words say more.

import { isCredentialName } from "../secrets/names.ts";
import { reads, writes } from "./files.ts";
import { isThisMachine } from "./network.ts";
import type { Step } from "./step.ts";
import { GAP, type Value } from "./value.ts";

const SPAWNS =
  /\b(?:subprocess|child_process|execa|pexpect|Open3|ctypes|importlib|__import__|__builtins__|shell_exec|passthru|proc_open|popen\w*|posix_spawn\w*|pty|exec(?:File)?Sync|os\/exec)\b|\b(?:os|Kernel|Process|process)\.(?:system|exec\w*|spawn\w*|kill\w*|fork|binding)\b|\bBun\.(?:\$|spawn)|\$`|\bDeno\.(?:run|Command)|(?<![.\w])(?:system|exec|eval|spawn(?:Sync)?|Function)\s?\(|\b(?:qx|%x)[({/[]|%x[({[]|\bfrom os import|\bimport os as|\bgetattr\(\s*os\b|\b(?:require|import)\((?!\s*["'][^"'+]*["']\s*\))/;
const DELETES =
  /\b(?:rmtree|unlink\w*|rmdir\w*|rmSync|removeSync|removedirs|rimraf|rm_rf?|rm_f|remove_(?:dir|entry|tree)\w*|send2trash|emptyDir\w*|truncateSync|RemoveAll|(?:delete|destroy|drop)_all|deleteMany|dropDatabase)\b|\b(?:os|Deno|File|Dir|FileUtils|fs|promises)\.(?:remove|delete|rm|truncate)\b|\brm\(|\)\.delete\(\)|\b(?:drop\s+(?:table|database|schema)|delete\s+from|truncate\s+table)\b/i;
const CONNECTS =
  /\b(?:urllib\d?|urlopen|httpx|aiohttp|smtplib|ftplib|paramiko|boto3|axios|undici|XMLHttpRequest|WebSocket|LWP|Faraday|TCPSocket|curl_init|fsockopen|psycopg\d?|pymysql|pymongo|open-uri)\b|\b(?:import|from) (?:[\w, ]{0,80}, ?)?(?:requests|socket|http|redis|stripe|twilio|kubernetes|docker|google\.cloud)\b|\brequests\.(?:get|post|put|patch|delete|request|Session)\b|\bfetch\s*\(|(?:curl|wget) (?:-|http)|\b(?:Net|HTTP|IO)::(?:HTTP|SMTP|FTP|Tiny|Socket)|(?:require\s*\(?|import\s*\(|from )["'](?:node:)?(?:https?2?|net|tls|dgram|dns|net\/http|socket|pg|mysql2?|(?:io)?redis|mongodb|mongoose|stripe|twilio|nodemailer|got|ky|node-fetch|ssh2|@(?:aws-sdk|google-cloud|azure|octokit|supabase|prisma)\/[\w-]+)["']|\b(?:file_get_contents|fopen|read_csv|read_json)\(\s*["']https?:/;
const WRITES =
  /\b(?:(?:write|append|copy)File\w*|write_(?:text|bytes)|createWriteStream|file_put_contents|writeTextFile\w*|(?:rename|symlink|chmod|cp|mkdir)(?:Sync)?|makedirs|to_csv|shutil\.(?:copy\w*|move)|(?:File|IO|Bun)\.write|os\.replace|FileUtils)\b|["'](?:[wax]b?\+?|r\+|>>?)["']\s*[,)]|\bopen\b[^\n;]{0,40}["']>/;
const FROM_HOME = /\b(?:expanduser|homedir|Path\.home|Dir\.home)\b|\bHOME\b/;
const WHOLE_ENVIRONMENT =
  /\b(?:process\.env|Bun\.env|os\.environ)\b(?!\s*(?:\[|\??\.(?!items|values|copy)\w))|\bENV\.(?:to_|each|inspect)|\b(?:p|pp|puts) ENV\b(?![[.])|%ENV\b|\bgetenv\(\)|\$_ENV\b(?!\[)|Deno\.env\.toObject|\b(?:keyring|keytar|dotenv_values)\b|\.credentials\b/;
const VARIABLE =
  /\b(?:env|environ|getenv|ENV)(?:\.get|\.fetch)?[.[({\s"']{1,3}(\w+)/g;
const QUOTED_WORD = /["'`]>{0,2}([^\s"'`]{2,300})(?=["'`])/g;
/** As opposed to a route such as `/api/users`. */
const TELLING_PATH =
  /^(?:~|\.\.|\.\w+|\/(?:etc|usr|bin|var|opt|srv|mnt|home|root|tmp|private|Users|Library|Volumes))\/|\.ya?ml$/;
/** Python that edits a file often holds pages of other code, as text. */
const LONG_TEXT = /(?<![fF"'])("""|''')[\s\S]*?(?:\1|$)/g;
const URLS = /\b(?:https?|wss?):\/\/[^\s"'`]*/g;
/** In these, backticks run a command. */
const SHELLS_OUT = /^(?:perl|ruby|php|rails)\b/;

function judgePaths(step: Step, text: string): void {
  const doesWrite = WRITES.test(text);
  for (const { 1: word = "", index } of text.matchAll(QUOTED_WORD)) {
    // `.key` alone is more likely a field than a file.
    if (!/[./]/.test(word) || /^\.(?:key|token|secret)$|:\/\//.test(word))
      continue;
    reads(step, { text: word });
    const isImport = /(?:from|import|require\(?) ?$/.test(
      text.slice(Math.max(index - 8, 0), index),
    );
    if (doesWrite && TELLING_PATH.test(word) && !isImport)
      writes(step, { text: word });
  }
  if (doesWrite && FROM_HOME.test(text)) {
    step.add("outside", "Runs code that may write in the home folder");
  }
}

export function runsCode(step: Step, code: Value): void {
  step.line.spend(code.text.length);
  const editsText =
    step.name === "python" && !/\.execute|\bf["']{3}/.test(code.text);
  const text = editsText
    ? code.text.replace(LONG_TEXT, (long) =>
        long.includes("\n") ? '""' : long,
      )
    : code.text;
  step.add("run");
  if (text.split("\n").some((line) => line.trimStart().startsWith(GAP))) {
    step.cannotRead("Runs code that is only known when it runs");
  }
  if (
    SPAWNS.test(text) ||
    (SHELLS_OUT.test(step.name ?? "") &&
      /`|\b(?:system|exec|spawn|eval|qx)\b|\bopen\b[^;\n]{0,80}(?:["']\||\|-?["'])/.test(
        text,
      ))
  ) {
    step.cannotRead("Runs code that starts other programs");
  }
  if (DELETES.test(text))
    step.add("destroy", "Runs code that deletes files or data");
  if (CONNECTS.test(text)) {
    const urls = text.match(URLS) ?? [];
    const isLocal =
      urls.length > 0 && urls.every((url) => isThisMachine({ text: url }));
    if (!isLocal) step.cannotRead("Runs code that uses the network");
  }
  const names = [...text.matchAll(VARIABLE)].map(([, name = ""]) => name);
  if (WHOLE_ENVIRONMENT.test(text) || names.some(isCredentialName)) {
    step.add("secret", "Runs code that reads credentials from the environment");
  }
  judgePaths(step, text);
}
