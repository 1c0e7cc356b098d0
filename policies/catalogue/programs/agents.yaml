# Coding agents, and the tools of other forges and trackers.

# An agent started by another one could do anything, and may have no gate of its own.
claude, codex, gemini, opencode, aider, amp, cursor-agent, copilot, droid, qwen, crush:
  effect: unknown
  says: Starts another agent
  options:
    --dangerously-skip-permissions, --dangerously-bypass-approvals-and-sandbox, --yolo:
      effect: system
      says: Starts an agent with its checks switched off
  commands:
    mcp, plugin, plugins, extensions, config:
      effect: system
      commands: { list: read }
    update, upgrade, install, login, logout: system
    setup-token, auth: secret
  examples:
    claude --version: read
    claude -p 'fix the tests': unknown
    claude mcp add files -- npx files: system
    codex exec --yolo 'tidy up': [system, unknown]

ollama:
  commands:
    list, ls, ps, show: read
    pull, run, create: install
    push: ship
    rm: destroy

tea, jira, linear:
  commands:
    "*":
      effect: share
      commands:
        list, ls, view: fetch
        merge, m: ship
        delete, rm: destroy
    release, releases, r: { effect: ship, commands: { "list, ls": fetch } }
    login, logins, auth, api: unknown
  examples:
    tea pr list: fetch
    tea pr merge 3: ship

# Beads keeps its issues in the repository.
bd:
  commands:
    list, show, ready, blocked, stats, status, search, prime, info, version: read
    create, update, close, reopen, dep, label, comment, comments: edit
    sync: share
    delete: destroy

gt:
  commands:
    log, ls, ll, info, parent, children: read
    create, modify, restack, checkout, co, up, down, top, bottom, track, continue:
      effect: edit
      options: { --no-verify: system }
    submit, ss, s, merge: ship
    sync, delete: destroy

jj:
  bare: read
  options: { "-R, --repository": folder, "-r, -m": text }
  commands:
    status, st, log, diff, show, root, evolog: { effect: read, operands: reads }
    new, describe, desc, commit, edit, squash, split, rebase: edit
    abandon, restore: destroy
    bookmark, b, op, operation, file, workspace, config:
      commands:
        {
          "list, l, log": read,
          "show, annotate": { effect: read, operands: reads },
        }
    git: { commands: { fetch: fetch, push: ship } }
  examples:
    jj git push: ship

hg, svn:
  commands:
    status, st, log, diff, info, blame, annotate, summary, cat:
      effect: read
      operands: reads
    add: edit
    pull: fetch
    push, commit, ci: ship
    revert, purge, strip: destroy
