import { reads } from "./files.ts";
import { type Step, shown } from "./step.ts";
import { GAP, type Value } from "./value.ts";

const THIS_MACHINE =
  /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[?::1\]?|)$/;
/** Clouds hand out their machines' credentials here. */
const METADATA = /^(?:169\.254\.|metadata\b|100\.100\.100\.200|\[fd00:ec2)/;
const DESK_ROUTE = /\/v1\/(?:items\/(?:[^/]+\/)?actions|pause|resume)\b/;

/** The host in a URL, in `host:port` or in a bare name. */
export function hostOf({ text }: Value): string {
  const rest = text.replace(
    /^(?:https?|ftps?):\/+|^[a-z][\w+.:-]{0,30}:\/\//i,
    "",
  );
  const [authority = ""] = rest.split(/[/?#]/, 1);
  const host = authority.slice(authority.lastIndexOf("@") + 1);
  return (host === "::1" ? host : host.replace(/:[\d\0]*$/, "")).toLowerCase();
}

export function isThisMachine(address: Value): boolean {
  // A database's URL can name its real server after the `?`.
  if (/\\|[?&]host(?:addr)?=(?!\/|localhost\b)/.test(address.text))
    return false;
  return THIS_MACHINE.test(hostOf(address));
}

export function hostShown(address: Value): string {
  const host = hostOf(address);
  return host.startsWith(GAP) ? "a server that cannot be told" : shown(host);
}

export function carriesLocalData(value: Value): boolean {
  return Boolean(value.isLocalData || value.credential);
}

/** A request that only reads. */
export function fetches(step: Step, url: Value): void {
  if (/^file:/i.test(url.text)) {
    reads(step, { ...url, text: url.text.replace(/^file:\/*/i, "/") });
    step.add("read");
    return;
  }
  if (isThisMachine(url)) {
    if (DESK_ROUTE.test(url.text))
      step.add("system", "May decide a call on the desk");
    step.add("run");
    return;
  }
  step.add("fetch");
  if (METADATA.test(hostOf(url))) {
    step.add("secret", "Asks the cloud for this machine's credentials");
  }
  if (carriesLocalData(url)) {
    step.add("outside", `Sends local data to ${hostShown(url)}`);
  }
}
