// Variables that change what other programs do.

import { isCredentialName } from "../secrets/names.ts";
import { isThisMachine } from "./network.ts";
import { type Step, shown } from "./step.ts";
import { GAP, type Value } from "./value.ts";

/** Programs load code, or take their orders, from what these name. */
const STEERS =
  /^(?:LD_(?:PRELOAD|AUDIT|LIBRARY_PATH)|DYLD_\w+|BASH_ENV|ENV|BASH_FUNC.*|SHELL|SHELLOPTS|ZDOTDIR|IFS|CDPATH|PS[0-4]|PROMPT_COMMAND|GLOBIGNORE|GIT_(?:DIR|WORK_TREE|COMMON_DIR|EXEC_PATH|TEMPLATE_DIR|CONFIG\w*|SSH|SSH_COMMAND|PROXY_COMMAND|ASKPASS|EXTERNAL_DIFF)|SSH_ASKPASS|PYTHON(?:STARTUP|HOME|INSPECT)|PERL5(?:OPT|DB)|RUBYOPT|RUSTC(?:_WORKSPACE)?_WRAPPER|LESS(?:OPEN|CLOSE)|RIPGREP_CONFIG_PATH|TAR_OPTIONS|CURL_HOME|WGETRC|GH_HOST|(?:HTTPS?|ALL)_PROXY|(?:https?|all)_proxy|(?:npm_config|NPM_CONFIG)_(?:script_shell|SCRIPT_SHELL|registry|REGISTRY|node_options|userconfig|prefix|global)|(?:PIP|UV)_(?:EXTRA_)?INDEX_URL)$/;
const HOLDS_COMMAND =
  /^(?:(?:GIT_|GH_|MAN)?PAGER|(?:GIT_|GIT_SEQUENCE_|GH_)?EDITOR|VISUAL|BROWSER)$/;
const HOLDS_OPTIONS =
  /^(?:NODE_OPTIONS|GOFLAGS|MAKEFLAGS|_?JAVA(?:_TOOL)?_OPTIONS)$/;
const LOADS_CODE =
  /\0|(?:^|\s)-r\b|-(?:require|import|(?:experimental-)?loader|toolexec|exec|eval|javaagent|agentpath|inspect)/;
const SKIPS_CHECK =
  /^(?:(?:HUSKY|LEFTHOOK|NODE_TLS_REJECT_UNAUTHORIZED)=(?:0|false)$|(?:SKIP|HUSKY_SKIP_HOOKS|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS|GIT_SSL_NO_VERIFY)=.)/;
const NAMES_SERVER =
  /(?:^|_)(?:DATABASE|DB|POSTGRES|POSTGRESQL|MYSQL|MONGO|MONGODB|REDIS|DOCKER)_(?:UR[LI]|HOST)$|^PGHOST(?:ADDR)?$/;
const NAMES_STAGE =
  /^(?:(?:RAILS|RACK|MIX|APP|DEPLOY|FLASK|DJANGO)_)?(?:ENV|ENVIRONMENT|STAGE)$|^AWS_PROFILE$/;
/** Where package managers put tools, and nothing is dropped by accident. */
const TOOL_FOLDER =
  /^\/(?:usr|opt|bin|sbin|nix|snap|Library|Applications|home\/linuxbrew)(?:\/|$)|\/(?:node_modules\/\.bin|\.?venv\/bin|go\/bin|\.(?:cargo|bun|deno|local|volta|dotnet|rbenv|pyenv|asdf|nvm|rvm|yarn)\/(?:.*\/)?(?:bin|shims|tools))$/;
/** Bash runs this when it takes the text as a sum or as a name. */
const CODE_IN_INDEX = /\w\[[^[\]]*(?:\$\(|`)/;

/** The value that stands for the PATH that the shell began with. */
export const FIRST_PATH = "/usr/bin";

function isPlainPath(step: Step, { text }: Value): boolean {
  const folders = text.split(":");
  const last = folders.lastIndexOf(FIRST_PATH);
  // A folder after those that were there can hide no program.
  const before = last < 0 ? folders : folders.slice(0, last);
  return before.every(
    (one) => !one.includes(GAP) && TOOL_FOLDER.test(step.pathOf(one)),
  );
}

function steers(step: Step, name: string, value: Value): boolean {
  if (name === "PATH") return !isPlainPath(step, value);
  if (HOLDS_OPTIONS.test(name)) return LOADS_CODE.test(value.text);
  if (name === "ENV") return /[/.\0]/.test(value.text);
  return (
    STEERS.test(name) &&
    !/^(?:\/dev\/null|\/bin\/(?:ba|z)?sh)?$/.test(value.text)
  );
}

export function guardsIndex(step: Step, { text }: Value): void {
  if (CODE_IN_INDEX.test(text))
    step.cannotRead("Holds text that the shell may run as code");
}

export function setsVariable(step: Step, name: string, value: Value): void {
  guardsIndex(step, value);
  if (value.credential && !isCredentialName(name)) {
    step.add("secret", `Copies the credential in ${shown(value.credential)}`);
  }
  if (steers(step, name, value)) {
    step.cannotRead(`Sets ${shown(name)}, which changes what programs run`);
  }
  if (HOLDS_COMMAND.test(name)) step.inner.shell(step, value, []);
  if (SKIPS_CHECK.test(`${name}=${value.text}`)) {
    step.add("system", `Switches off a check with ${name}`);
  }
  const isFile = /^(?:sqlite|file:|:memory:|\.)/.test(value.text);
  if (NAMES_SERVER.test(name) && !isFile && !isThisMachine(value)) {
    step.add("ship", `Points ${shown(name)} at another machine`);
  }
  if (NAMES_STAGE.test(name) && /^(?:prod|staging|live)/i.test(value.text)) {
    step.add("ship", `Runs with ${name} set to ${shown(value)}`);
  }
}

/** A word such as `CI=true`, as its name and value. */
export function assignmentIn(word: Value): [string, Value] | undefined {
  const name = /^([A-Za-z_]\w*)=/.exec(word.text)?.[1];
  return name
    ? [name, { ...word, text: word.text.slice(name.length + 1) }]
    : undefined;
}
