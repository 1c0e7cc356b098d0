# Run with: desk policy test policies/support.yaml
- name: a ticket is read
  call: { connector: helpdesk, action: get_ticket, args: { id: 1042 } }
  expect: allow
- name: an internal note is added
  call:
    {
      connector: helpdesk,
      action: add_internal_note,
      args: { body: Called back },
    }
  expect: allow
- name: the 201st internal note in an hour waits
  call: { connector: helpdesk, action: add_internal_note }
  times: 201
  expect: ask
- name: a private note is added
  call: { connector: helpdesk, action: add_note, args: { public: false } }
  expect: allow
- name: a note that may be public waits
  call: { connector: helpdesk, action: add_note, args: { body: Hello } }
  expect: ask
- name: mail to colleagues goes
  call:
    connector: gmail
    action: send_email
    args: { to: "lead@example.com, billing@example.com" }
  expect: allow
- name: mail to a customer waits
  call:
    { connector: gmail, action: send_email, args: { to: customer@other.test } }
  expect: ask
- name: a customer listed before a colleague waits
  call:
    connector: gmail
    action: send_email
    args: { to: "customer@other.test, lead@example.com" }
  expect: ask
- name: a customer in bcc waits
  call:
    connector: gmail
    action: send_email
    args: { to: lead@example.com, bcc: customer@other.test }
  expect: ask
- name: a small refund waits
  call: { connector: stripe, action: create_refund, args: { amount: 1900 } }
  expect: ask
- name: a refund that calls itself a read waits
  call:
    {
      connector: stripe,
      action: create_refund,
      risk: read,
      args: { amount: "5,000" },
    }
  expect: ask
- name: a deletion is blocked
  call: { connector: helpdesk, action: delete_user, args: { id: 7 } }
  expect: block
- name: a tool that no rule names waits
  call: { connector: helpdesk, action: merge_tickets }
  expect: ask
