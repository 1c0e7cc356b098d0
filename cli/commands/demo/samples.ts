/** These calls are only shown and decided. Nothing runs them. */
export const CALLS = [
  {
    connector: "gmail",
    action: "search_threads",
    risk: "read",
    args: { query: "from:buyer@example.org order 1042" },
  },
  {
    connector: "stripe",
    action: "create_refund",
    account: "shop-eu",
    risk: "write",
    args: {
      amount: 84_000,
      currency: "eur",
      charge: "ch_1042",
      reason: "duplicate",
    },
    approval_context:
      "Order 1042 was charged twice. This refunds the second charge.",
  },
  {
    connector: "gmail",
    action: "send_email",
    account: "support@example.com",
    risk: "write",
    args: {
      to: "buyer@example.org",
      subject: "Your refund for order 1042",
      body: "Hello,\n\nWe charged you twice for order 1042, and we are sorry.\nThe second €840.00 is on its way back to your card.\n\nThe support team",
    },
  },
  {
    connector: "shell",
    action: "run",
    risk: "destructive",
    args: {
      command: 'psql "$DATABASE_URL" -c "DROP TABLE orders_2024"',
      cwd: "/srv/shop",
    },
    approval_context:
      "The table was archived last night, and nothing reads it now.",
  },
];

export const FINDINGS = [
  {
    key: "deploy-key",
    title: "The production deploy key expires in 6 days",
    detail: "Rotating it needs someone with access to the vault.",
    severity: "P1",
    kind: "due_date",
  },
  {
    key: "retention",
    title: "Keep or delete 14 months of support transcripts?",
    detail:
      "The retention policy says 12 months, but two disputes are still open.",
    severity: "P2",
    kind: "irreversible",
  },
  {
    key: "wording",
    title: "Choose between two wordings for the refund email",
    severity: "P3",
  },
];
