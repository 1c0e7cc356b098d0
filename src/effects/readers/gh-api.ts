import { type Arguments, hasOption, valuesOf } from "../arguments.ts";
import { reads } from "../files.ts";
import { fetches } from "../network.ts";
import { type Step, shown } from "../step.ts";
import { GAP, type Value } from "../value.ts";

/** Issues, pull requests and what is said on them. */
const TALK =
  /^\/?(?:repos|projects)\/[^?]*\/(?:issues|pulls|merge_requests)(?:\/[\d\0]+)?(?:\/(?:comments|replies|reviews|reactions|labels|assignees|requested_reviewers|sub_issues|notes|discussions|[\d\0]+))*\/?$/;
const TALKING_MUTATION =
  /^(?:(?:add|update)\w*(?:Comment|Reply|Review|ReviewThread|Reaction)|(?:un)?resolveReviewThread|(?:create|update|close|reopen)(?:Issue|PullRequest|Discussion)|(?:add|remove)(?:Labels|Assignees)\w+|requestReviews|addSubIssue|markPullRequestReadyForReview|convertPullRequestToDraft|minimizeComment)$/;
const CALLED = /\b(\w+)\s*\(\s*input\b/g;

function graphql(step: Step, fields: Value[], args: Arguments): void {
  const queries = fields.filter(({ text }) => text.startsWith("query="));
  const text = queries.map((one) => one.text.slice("query=".length)).join("\n");
  const isHidden =
    queries.length === 0 ||
    /^\s*[@\0]/.test(text) ||
    hasOption(args, "--input");
  if (/\bmutation\b/.test(text)) {
    const names = [...text.matchAll(CALLED)].map(([, name = ""]) => name);
    const isTalk =
      names.length > 0 &&
      names.every((name) => TALKING_MUTATION.test(name)) &&
      !/\bAPPROVE\b/.test(text);
    step.add(
      isTalk ? "share" : "ship",
      `Calls ${shown(names.join(", ") || "a mutation")} on the repository's host`,
    );
  } else if (isHidden) {
    step.cannotRead("Sends a GraphQL query that cannot be seen");
  }
}

export function ghApi(step: Step, args: Arguments): void {
  const [endpoint = { text: GAP }] = args.operands;
  const fields = valuesOf(args, "--field");
  for (const field of fields) {
    const file = /^[^=]*=@(.*)/s.exec(field.text)?.[1];
    if (file) reads(step, { ...field, text: file });
  }
  if (/^https?:\/\/(?!api\.github\.com\/)/.test(endpoint.text))
    fetches(step, endpoint);
  if (/^\/?graphql$/.test(endpoint.text)) {
    graphql(step, fields, args);
    return;
  }
  const hasBody = fields.length > 0 || hasOption(args, "--input");
  const method =
    valuesOf(args, "--method").at(-1)?.text.toUpperCase() ??
    (hasBody ? "POST" : "GET");
  if (method === "GET" || method === "HEAD") return;
  const path = endpoint.text.replace(/^https:\/\/api\.github\.com/, "");
  const approves = fields.some(({ text }) => /^event=APPROVE/i.test(text));
  const isTalk =
    /^(?:POST|PATCH)$/.test(method) && TALK.test(path) && !approves;
  step.add(
    isTalk ? "share" : "ship",
    `Sends ${shown(method)} to ${shown(path)}`,
  );
}
