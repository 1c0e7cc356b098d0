import { anyEntry, exactPattern } from "../../../input/catalogue.ts";
import { GAP, type Value } from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";
import { reads } from "../files.ts";
import { fetches } from "../network.ts";

/** REST paths of issues, pull requests and their comments. A change to these can be taken back. */
const DISCUSSION_PATH = new RegExp(
  String.raw`^/?(?:repos|projects)/[^?]*/${anyEntry("discussions.collections")}(?:/[\d\0]+)?(?:/(?:${anyEntry("discussions.subresources")}|[\d\0]+))*/?$`,
);
const DISCUSSION_MUTATION = exactPattern("discussions.mutations");
const MUTATION_NAME = /\b\w+(?=\s*\(\s*input\b)/g;

function graphql(command: Command, fields: Value[], args: Arguments): void {
  const queries = fields.filter(({ text }) => text.startsWith("query="));
  const text = queries.map((one) => one.text.slice("query=".length)).join("\n");
  if (/\bmutation\b/.test(text)) {
    const names = text.match(MUTATION_NAME) ?? [];
    const isDiscussion =
      names.length > 0 &&
      names.every((name) => DISCUSSION_MUTATION.test(name)) &&
      !/\bAPPROVE\b/.test(text);
    command.add(
      isDiscussion ? "share" : "ship",
      `Calls ${shown(names.join(", ") || "a mutation")} on the repository's host`,
    );
  } else if (!queries[0] || /^\s*[@\0]/.test(text) || args.has("--input")) {
    command.unreadable("Sends a GraphQL query that cannot be seen");
  }
}

export function ghApi(command: Command, args: Arguments): void {
  const [endpoint = { text: GAP }] = args.operands;
  const fields = args.valuesOf("--field");
  for (const field of fields) {
    const file = /^[^=]*=@(.*)/s.exec(field.text)?.[1];
    if (file) reads(command, { ...field, text: file });
  }
  if (/^https?:\/\/(?!api\.github\.com\/)/.test(endpoint.text))
    fetches(command, endpoint);
  if (/^\/?graphql$/.test(endpoint.text)) {
    graphql(command, fields, args);
    return;
  }
  const hasBody = fields.length > 0 || args.has("--input");
  const method =
    args.valuesOf("--method").at(-1)?.text.toUpperCase() ??
    (hasBody ? "POST" : "GET");
  if (method === "GET" || method === "HEAD") return;
  const path = endpoint.text.replace(/^https:\/\/api\.github\.com/, "");
  const approves = fields.some(({ text }) => /^event=APPROVE/i.test(text));
  const isDiscussion =
    /^(?:POST|PATCH)$/.test(method) && DISCUSSION_PATH.test(path) && !approves;
  command.add(
    isDiscussion ? "share" : "ship",
    `Sends ${shown(method)} to ${shown(path)}`,
  );
}
