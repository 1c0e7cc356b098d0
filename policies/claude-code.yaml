# For a coding agent, through `desk hook`. Work inside the project runs, and the
# rest waits for you. The first rule that fits decides, so put your own on top.
# The rules that allow are for coding agents only: others run just their reads.
#
# See what it would ask: desk policy try policies/claude-code.yaml ~/.claude/projects
policy: { default_mode: risk }
approvals: { ttl: 12h }

# protected_branches: [qa, hotfix/*]  # beside main, master, release/* and the like
# programs: { acme: { effect: run, commands: { deploy: ship } } }
# sandbox: { write: [~/.cache/acme], read: [~/.npmrc], hide: [~/private] }

policies:
  - match: "*"
    description: The agent may not decide its own calls, or change its gate
    action: block
    conditions: [{ effect: gate }]

  - match: claude.ExitPlanMode
    description: A plan, with nobody at the terminal to approve it
    action: require_approval
    conditions: [{ arg: unattended, match: "true" }]

  # Commands that lose work, read a secret or change the machine.
  - match:
      &shells [
        claude.Bash,
        claude.Monitor,
        codex.Bash,
        gemini.run_shell_command,
        opencode.bash,
      ]
    action: require_approval
    conditions:
      - { arg: command, effect: [destroy, secret, system] }
  - match: *shells
    action: always_run
    agent_kinds: [coding]
    conditions: [{ arg: command, effect: [read, edit, run, fetch] }]
  # The sandbox also contains inline code, and programs that the catalogue lacks.
  - match: *shells
    action: always_run
    agent_kinds: [coding]
    sandboxed: true
    conditions: [{ arg: command, effect: [read, edit, run, fetch, unlisted] }]

  - match: [claude.Edit, claude.MultiEdit, claude.Write]
    action: always_run
    agent_kinds: [coding]
    conditions: [{ arg: file_path, place: [workspace, temp, notes] }]

  # With no arg, a call is judged as a whole: reading and searching, the agent's
  # own bookkeeping, and MCP tools by their names.
  - match: "*"
    action: always_run
    agent_kinds: [coding]
    conditions: [{ effect: [read, edit, run, fetch] }]
  # Tools that do the same.
  - match: "*"
    action: require_approval
    conditions: [{ effect: [destroy, secret, system] }]
  # Whatever else reaches beyond the project. "Allow more like this" is offered
  # for what can be taken back, and for plain work on the targets below. It is
  # never offered for publishing, merging, deploying or forcing.
  - match: "*"
    action: require_approval
    conditions: [{ effect: [ship, outside, share, install, unknown] }]
    grant:
      up_to: 30d
      targets: { folder: 30d, host: 8h, branch: 8h, service: 8h }
