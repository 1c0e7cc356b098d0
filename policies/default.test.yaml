# Run with: desk policy test policies/default.yaml
- name: a read runs
  call: { connector: crm, action: get_contact, risk: read }
  expect: allow
- name: a write waits
  call: { connector: crm, action: update_contact, risk: write }
  expect: ask
- name: a destructive call waits
  call: { connector: crm, action: delete_contact, risk: destructive }
  expect: ask
- name: a call that states no risk is a write
  call: { connector: crm, action: get_contact }
  expect: ask
- name: a deletion that calls itself a read waits
  call: { connector: crm, action: delete_contact, risk: read }
  expect: ask
