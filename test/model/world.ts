// The people, calls and policies that sequences are made of. Each policy is given twice: as the
// YAML that the product reads, and as the rule that the model takes it to mean.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const HOLD_TTL = 2 * HOUR;
export const LIMIT_WINDOW = HOUR;
export const GRANT_CALLS = 4;
export const MANAGER = "lead";
export const PEOPLE = ["lead", "cfo", "dev"];
export const FINANCE_GROUPS = [
  ["lead", "cfo"],
  ["lead", "dev"],
  ["cfo", "dev"],
  ["lead", "cfo", "dev"],
];

/** Who covers for whom: one for two people, a pair for each other, and a chain. */
export const COVERS: Record<string, string>[] = [
  { lead: "dev", cfo: "dev" },
  { lead: "cfo", cfo: "lead" },
  { lead: "cfo", cfo: "dev", dev: "lead" },
];

/** Two people's tokens have the same agent name. */
export const CALLERS = {
  "dev's agent": { agent: "support", requester: "dev" },
  "cfo's agent": { agent: "support", requester: "cfo" },
  "the sales agent": { agent: "sales", requester: undefined },
};
export type Caller = keyof typeof CALLERS;

const COMMANDS = ["npm install X", "npm install X 2>&1", "npm install -D X"];

/** A call has one of its tool's subjects, and one of its wordings, which is what an edit changes. */
export const TOOLS = {
  mail: {
    connector: "gmail",
    action: "send_email",
    subjectArg: "to",
    subjects: ["ana@a.test", "ben@b.test", "cy@c.test", "di@d.test"],
    editable: "body",
    wordings: ["Hello", "Hello.", "Bye"],
  },
  refund: {
    connector: "stripe",
    action: "create_refund",
    subjectArg: "customer",
    subjects: ["cus_1", "cus_2", "cus_3", "cus_5"],
    editable: "amount",
    wordings: [4500, 9000, 84000],
  },
  shell: {
    connector: "claude-code",
    action: "Bash",
    subjectArg: "command",
    subjects: ["evil-pkg", "lodash", "zod", "someone/yaml"],
    editable: "command",
    wordings: COMMANDS,
  },
};
export type Tool = keyof typeof TOOLS;

export interface Call {
  caller: Caller;
  tool: Tool;
  subject: number;
  wording: number;
  /** Of its workspace. A proxy knows none. */
  root?: string;
}

/** The currency that each customer's refunds name. A limit is in dollars, and so is a refund that names none. */
const CURRENCIES = [undefined, "usd", undefined, "eur"];

const currencyOf = ({ tool, subject }: Call) =>
  tool === "refund" ? CURRENCIES[subject] : undefined;

export const isInOtherCurrency = (call: Call) => currencyOf(call) === "eur";

export function argsOf(call: Call): Record<string, string | number> {
  const { subjectArg, subjects, editable, wordings } = TOOLS[call.tool];
  const subject = subjects[call.subject];
  if (call.tool === "shell")
    return { command: COMMANDS[call.wording].replace("X", subject) };
  const args = { [subjectArg]: subject, [editable]: wordings[call.wording] };
  const currency = currencyOf(call);
  return currency ? { ...args, currency } : args;
}

/** The last is a worktree of the first. */
export const ROOTS = ["/home/dev/shop", "/home/dev/blog", "/home/dev/trees/a"];

/** Where each of a caller's sessions works. */
export const SESSIONS = {
  a: ROOTS[0],
  b: ROOTS[0],
  "in a worktree": ROOTS[2],
  elsewhere: ROOTS[1],
};

/** A proxy is known by its agent's name and its connector. */
export const proxyOf = ({ caller, tool }: Call) =>
  `${CALLERS[caller].agent} ${TOOLS[tool].connector}`;

export const repositoryOf = ({ root }: Pick<Call, "root">) =>
  root === ROOTS[2] ? ROOTS[0] : root;

/** A mail's recipient, and where a package comes from. A refund names no target. */
export function targetOf({ tool, subject }: Call): string | undefined {
  const name = TOOLS[tool].subjects[subject];
  if (tool === "shell") return name.includes("/") ? name : "the registry";
  return tool === "mail" ? name : undefined;
}

/** What a grant under this rule would fix, besides the target. A mail's subject is its target already. */
export function fixedBy({ grant }: Rule, call: Call) {
  const isFixed = grant === "same subject" && call.tool !== "mail";
  return isFixed ? argsOf(call)[TOOLS[call.tool].subjectArg] : undefined;
}

export const isSameWork = (a: Call, b: Call) =>
  a.caller === b.caller &&
  a.tool === b.tool &&
  repositoryOf(a) === repositoryOf(b);

export const hasSameSubject = (a: Call, b: Call) =>
  a.caller === b.caller && a.tool === b.tool && a.subject === b.subject;

/** Whatever their workspaces. */
export const isSameCall = (a: Call, b: Call) =>
  hasSameSubject(a, b) && a.wording === b.wording;

export const isSameScope = (a: Call, b: Call) =>
  isSameCall(a, b) && a.root === b.root;

/** Of the wordings, only the mail "Bye" says something else than the others. */
export const isNearCopy = (a: Call, b: Call) =>
  hasSameSubject(a, b) &&
  (argsOf(a).body === "Bye") === (argsOf(b).body === "Bye");

export interface Rule {
  verdict: "allow" | "limit" | "ask" | "block";
  /** Otherwise the manager and the requester decide. */
  isForFinance?: boolean;
  barsRequester?: boolean;
  needsTwo?: boolean;
  grant?: "any subject" | "same subject";
}

export const RULES = {
  allow: { verdict: "allow" },
  limit: { verdict: "limit" },
  ask: { verdict: "ask" },
  grant: { verdict: "ask", grant: "any subject" },
  "narrow grant": { verdict: "ask", grant: "same subject" },
  finance: {
    verdict: "ask",
    isForFinance: true,
    barsRequester: true,
    grant: "any subject",
  },
  quorum: { verdict: "ask", isForFinance: true, needsTwo: true },
  block: { verdict: "block" },
} satisfies Record<string, Rule>;
export type RuleName = keyof typeof RULES;
export type Policy = Record<Tool, RuleName>;

const LARGE_REFUND = 50_000;
const MOST_REFUNDED = 10_000;
const MOST_CALLS = 2;

const amountOf = (call: Call) => Number(argsOf(call).amount);

export function ruleFor(policy: Policy, call: Call): Rule {
  const rule = RULES[policy[call.tool]];
  const isLarge = amountOf(call) > LARGE_REFUND;
  return isLarge && rule.verdict !== "block" ? RULES.quorum : rule;
}

/** `spent` are the calls that have run under a limit within its window. */
export function fitsLimit(call: Call, spent: Call[]): boolean {
  const all = [...spent.filter(({ tool }) => tool === call.tool), call];
  if (call.tool !== "refund") return all.length <= MOST_CALLS;
  if (isInOtherCurrency(call)) return false;
  const theirs = all.filter(({ subject }) => subject === call.subject);
  return theirs.reduce((sum, one) => sum + amountOf(one), 0) <= MOST_REFUNDED;
}

function writtenRules(tool: Tool, rule: Rule): object[] {
  const { connector, action, subjectArg, editable } = TOOLS[tool];
  const match = `${connector}.${action}`;
  const asking = ({ isForFinance, barsRequester, needsTwo, grant }: Rule) => ({
    match,
    action: "require_approval",
    editable: [editable],
    approvers: isForFinance && ["finance"],
    self_approve: barsRequester && false,
    quorum: needsTwo && 2,
    grant: grant && {
      up_to: "8h",
      calls: GRANT_CALLS,
      same: grant === "same subject" ? [subjectArg] : undefined,
    },
  });
  if (rule.verdict === "block") return [{ match, action: "block" }];
  const conditions = [{ arg: "amount", gt: LARGE_REFUND }];
  const above =
    tool === "refund" ? [{ ...asking(RULES.quorum), conditions }] : [];
  if (rule.verdict === "ask") return [...above, asking(rule)];
  const allowing = { match, action: "always_run" };
  if (rule.verdict === "allow") return [...above, allowing];
  const limit =
    tool === "refund"
      ? { sum: "amount", max: MOST_REFUNDED, per: "1h", by: ["customer"] }
      : { calls: MOST_CALLS, per: "1h" };
  return [...above, { ...allowing, limit }, asking(RULES.ask)];
}

export function policyFile(policy: Policy): string {
  const rules = Object.entries(policy)
    .flatMap(([tool, name]) => writtenRules(tool as Tool, RULES[name]))
    .map((rule) => `  - ${JSON.stringify(rule)}\n`);
  return `policy: { default_mode: risk }
approvals: { ttl: ${HOLD_TTL / HOUR}h }
policies:
${rules.join("")}`;
}

export function teamFile(
  finance: string[],
  covers: Record<string, string>,
): string {
  const people = PEOPLE.map((name) => {
    const keys = { slack: `U0${name.toUpperCase()}`, cover: covers[name] };
    return `  ${name}: ${JSON.stringify(keys)}\n`;
  });
  return `people:
${people.join("")}managers: [${MANAGER}]
groups: { finance: [${finance.join(", ")}] }
`;
}
