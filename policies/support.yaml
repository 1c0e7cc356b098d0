# A support agent. Put in your own domain and tools, then check it with
# `desk policy test policies/support.yaml`. The first rule that fits decides.
policy:
  default_mode: risk
approvals:
  ttl: 4h

policies:
  # Deletions
  - match: ["*.delete*", "*.purge*", "*.erase*"]
    description: A person deletes customer records, never the agent
    action: block

  # Reads
  - match:
      - helpdesk.get_*
      - helpdesk.list_*
      - helpdesk.search_*
      - gmail.get_*
      - gmail.list_*
      - gmail.search_*
      - stripe.get_*
      - stripe.list_*
    action: always_run

  # Internal notes. One marked public reaches the customer, so it waits.
  # The limit stops an agent that is stuck in a loop: past it, a person is asked.
  - match: helpdesk.add_internal_note
    action: always_run
    limit: { calls: 200, per: 1h }
  - match: helpdesk.add_note
    action: always_run
    conditions:
      - { arg: public, match: false }

  # Mail to the company's domain. The condition covers cc and bcc too.
  - match: gmail.send_email
    action: always_run
    conditions:
      - { arg: to, match: "*@example.com" }

  # Mail to anyone else
  - match: gmail.send_email
    description: This mail leaves the company
    action: require_approval
    editable: [subject, body] # for an agent that sends accepts_edits

  # Refunds. Amounts are in cents; with none, the whole charge is refunded.
  - match: stripe.create_refund
    description: A refund over $500, or of a whole charge
    action: require_approval
    conditions:
      - { arg: amount, gt: 50000 }
    severity: P1
    editable: [amount]
    # With a group named finance in the team file:
    # approvers: [finance]
    # quorum: 2
  # To let refunds under $50 run, up to $100 a day for one customer:
  # - match: stripe.create_refund
  #   action: always_run
  #   conditions:
  #     - { arg: amount, lt: 5000 }
  #   limit:
  #     - { calls: 20, per: 1h }
  #     - { sum: amount, max: 10000, per: 24h, by: [customer] }
  - match: stripe.create_refund
    description: A refund cannot be taken back
    action: require_approval
    editable: [amount]

# What a card says first. The exact arguments always follow.
display:
  - match: stripe.create_refund
    headline: # the first that the call has the arguments for
      - Refund {amount} to {customer}
      - Refund {amount} of {charge}
      - Refund {amount} of {payment_intent}
      - Refund {amount}
    values:
      amount: { as: cents, currency: USD } # unless the call names a currency
  - match: gmail.send_email
    headline:
      - "Mail to {to}: {subject}"
      - Mail to {to}
