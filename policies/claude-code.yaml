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

  # Commands that are hard to take back, or reach beyond the project.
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
      - { arg: command, effect: [ship, destroy, outside, secret, system] }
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
  # Tools that destroy, merge or deploy, secrets, and files outside the project.
  - match: "*"
    action: require_approval
    conditions: [{ effect: [ship, destroy, outside, secret, system] }]
  # Commands and tools that can be taken back, or are not in the catalogue.
  # Their cards offer "Allow more like this".
  - match: "*"
    action: require_approval
    conditions: [{ effect: [share, install, unknown] }]
    grant: { up_to: 30d }
