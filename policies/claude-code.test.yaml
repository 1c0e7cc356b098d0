# Run with: desk policy test policies/claude-code.yaml
- name: a source file is edited
  call:
    {
      connector: claude,
      action: Edit,
      args: { file_path: /home/dev/app/src/index.ts },
    }
  expect: allow
- name: the tests run, through a pipe
  call:
    {
      connector: claude,
      action: Bash,
      args: { command: npm test 2>&1 | tail -20 },
    }
  expect: allow
- name: work is committed
  call:
    {
      connector: claude,
      action: Bash,
      args: { command: 'git add -A && git commit -m "Fix the total"' },
    }
  expect: allow
- name: the example settings are read
  call:
    {
      connector: claude,
      action: Read,
      args: { file_path: /home/dev/app/.env.example },
    }
  expect: allow
- name: a push waits
  call:
    { connector: claude, action: Bash, args: { command: git push origin main } }
  expect: ask
- name: a deletion behind an allowed command waits
  call:
    {
      connector: claude,
      action: Bash,
      args: { command: git status && rm -rf . },
    }
  expect: ask
- name: a secret file waits
  call:
    { connector: claude, action: Read, args: { file_path: /home/dev/app/.env } }
  expect: ask
- name: the shell's start-up file waits
  call:
    { connector: claude, action: Write, args: { file_path: /home/dev/.bashrc } }
  expect: ask
- name: an MCP tool waits
  call: { connector: github, action: create_issue }
  expect: ask
- name: the hook's settings cannot be edited
  call:
    {
      connector: claude,
      action: Edit,
      args: { file_path: /home/dev/app/.claude/settings.local.json },
    }
  expect: block
- name: nor written from the shell
  call:
    {
      connector: claude,
      action: Bash,
      args: { command: "echo {} > .claude/settings.local.json" },
    }
  expect: block
- name: the agent cannot approve its own call
  call:
    { connector: claude, action: Bash, args: { command: npx desk approve h_1 } }
  expect: block
