import { GAP, type Value } from "../../shell/value.ts";
import { type Command, shown } from "./command.ts";
import { reads } from "./files.ts";

const THIS_MACHINE =
  /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[?::1\]?|)$/;
/** Cloud providers serve a machine's credentials at these addresses. */
const METADATA = /^(?:169\.254\.|metadata\b|100\.100\.100\.200|\[fd00:ec2)/;
const DESK_ROUTE = /\/v1\/(?:items\/(?:[^/]+\/)?actions|pause|resume)\b/;

/** The host in a URL, in `host:port` or in a bare name. */
function hostOf({ text }: Value): string {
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

export function shownHost(address: Value): string {
  const host = hostOf(address);
  return host.startsWith(GAP) ? "an unknown server" : shown(host);
}

export function carriesLocalData(value: Value): boolean {
  return Boolean(value.isLocalData || value.credential);
}

/** Judges a request that only reads, such as a GET. */
export function fetches(command: Command, url: Value): void {
  if (/^file:/i.test(url.text)) {
    reads(command, { ...url, text: url.text.replace(/^file:\/*/i, "/") });
    command.add("read");
    return;
  }
  if (isThisMachine(url)) {
    if (DESK_ROUTE.test(url.text))
      command.add("system", "May decide a call on the desk");
    command.add("run");
    return;
  }
  command.add("fetch");
  if (METADATA.test(hostOf(url))) {
    command.add("secret", "Asks the cloud for this machine's credentials");
  }
  if (carriesLocalData(url)) {
    command.add("outside", `Sends local data to ${shownHost(url)}`);
  }
}
