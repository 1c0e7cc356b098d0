# Run with: desk policy test policies/claude-code.yaml
- name: a source file is edited
  call:
    connector: claude
    action: Edit
    args: { file_path: /home/dev/app/src/index.ts }
    workspace: &here { root: /home/dev/app, home: /home/dev, branch: fix-total }
  expect: allow
- name: the tests run, through a pipe
  call:
    connector: claude
    action: Bash
    args: { command: "CI=true npm test 2>&1 | tail -20" }
    workspace: *here
  expect: allow
- name: work is committed
  call:
    connector: claude
    action: Bash
    args:
      { command: "git add -A && git commit -m 'Keep .env out of the image'" }
    workspace: *here
  expect: allow
- name: build output is deleted
  call:
    connector: claude
    action: Bash
    args: { command: "rm -rf dist" }
    workspace: *here
  expect: allow
- name: the example settings are read
  call:
    connector: claude
    action: Read
    args: { file_path: /home/dev/app/.env.example }
    workspace: *here
  expect: allow
- name: a plan is written
  call:
    connector: claude
    action: Write
    args: { file_path: /home/dev/.claude/plans/total.md }
    workspace: *here
  expect: allow
- name: an MCP tool reads
  call:
    connector: github
    action: get_issue
    workspace: *here
  expect: allow
- name: another agent's call waits, unless it is declared a read
  call:
    agent: payroll
    connector: hr
    action: get_salary
    workspace: *here
  expect: ask
- name: a push waits
  call:
    connector: claude
    action: Bash
    args: { command: "git push" }
    workspace: *here
  expect: ask
- name: a new package waits
  call:
    connector: claude
    action: Bash
    args: { command: "npm install left-pad" }
    workspace: *here
  expect: ask
- name: a deletion behind an allowed command waits
  call:
    connector: claude
    action: Bash
    args: { command: "git status && rm -rf src" }
    workspace: *here
  expect: ask
- name: a secret file waits
  call:
    connector: claude
    action: Read
    args: { file_path: /home/dev/app/.env }
    workspace: *here
  expect: ask
- name: an edit in another project waits
  call:
    connector: claude
    action: Edit
    args: { file_path: /home/dev/other/a.ts }
    workspace: *here
  expect: ask
- name: an MCP tool that writes waits
  call:
    connector: github
    action: create_issue
    workspace: *here
  expect: ask
- name: the hook's settings cannot be edited
  call:
    connector: claude
    action: Edit
    args: { file_path: /home/dev/app/.claude/settings.local.json }
    workspace: *here
  expect: block
- name: nor written from the shell
  call:
    connector: claude
    action: Bash
    args: { command: "echo {} > .claude/settings.local.json" }
    workspace: *here
  expect: block
- name: the agent cannot approve its own call
  call:
    connector: claude
    action: Bash
    args: { command: "npx desk approve c_1" }
    workspace: *here
  expect: block
