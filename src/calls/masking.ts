import type { Json } from "../input/json.ts";
import type { Args, Call, Workspace } from "./call.ts";
import { MASK, maskText } from "./secret-shapes.ts";

export { MASK, maskText };

/** Tested on a key's letters and digits in lower case, so `apiKey` and `API-KEY` are alike. */
const SECRET_KEY =
  /(pass(word|wd|phrase)s?(confirm(ation)?|hash)?|secrets?|token|credentials?|authorization|cookies?|(api|access|private|secret|signing|encryption)keys?|cv[vc]|cardnumber)$|^(pass|auth|pin|otp)$/;

/** Inside a secret, these say which one it is or what it is for. */
const DESCRIBING_KEY =
  /(name|id|user|email|type|scheme|host|url|path|region|scopes?|to|amount|currency|command|action|operation|method|mode|role)$|^op$/;

const spelling = (key: string) => key.toLowerCase().replace(/[^a-z0-9]/g, "");
const namesSecret = (key: Json | undefined) =>
  typeof key === "string" && SECRET_KEY.test(spelling(key.slice(-60)));

function maskValue(value: Json, secret: boolean): Json {
  if (value === null || value === "" || typeof value === "boolean") {
    return value;
  }
  if (Array.isArray(value)) return value.map((one) => maskValue(one, secret));
  if (typeof value === "object") return maskObject(value, secret);
  if (secret) return MASK;
  return typeof value === "string" ? maskText(value) : value;
}

function maskObject(object: Args, insideSecret: boolean): Args {
  // Headers and variables often come as { name: "DB_PASSWORD", value: "..." }.
  const isSecretPair = namesSecret(object.name) || namesSecret(object.key);
  const entries = Object.entries(object).map(([key, value], index) => {
    const secret =
      namesSecret(key) ||
      (isSecretPair && key === "value") ||
      (insideSecret && !DESCRIBING_KEY.test(spelling(key)));
    // Two masked keys must stay two keys.
    let shown = maskText(key);
    if (shown !== key) {
      do shown += ` #${index + 1}`;
      while (Object.hasOwn(object, shown));
    }
    return [shown, maskValue(value, secret)];
  });
  return Object.fromEntries(entries);
}

/** A copy with every secret replaced by MASK, found by its key's name or by its shape. */
export function maskArgs(args: Args): Args {
  return maskObject(args, false);
}

export function maskOptional(text: string | undefined): string | undefined {
  return text && maskText(text);
}

function maskWorkspace({ root, home, branch }: Workspace): Workspace {
  return {
    root: maskText(root),
    home: maskOptional(home),
    branch: maskOptional(branch),
  };
}

/** All of a call but its arguments, as it may be stored. */
export function maskNames(call: Call): Omit<Call, "args"> {
  return {
    agent: call.agent,
    requester: maskOptional(call.requester),
    connector: maskText(call.connector),
    action: maskText(call.action),
    account: maskOptional(call.account),
    risk: call.risk,
    workspace: call.workspace && maskWorkspace(call.workspace),
  };
}
