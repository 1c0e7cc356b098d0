# An agent may look at its desk, and may not decide its own calls.
desk, decision-desk, desk.cjs:
  effect: gate
  says: Acts on the desk, as only a person may
  bare: read
  options: { "--url, --config, --token": text }
  commands:
    list, show, log, audit, stats, digest, doctor, help: read
    ask, add:
      effect: run
      says: Leaves a note or a question on the desk
      options: { --url: host }
      remote: share
    report: { effect: share, says: Posts to the desk }
    start, demo, mcp: { effect: unknown, says: Starts a desk or a proxy }
    run: { operands: command, options: { "--context, --timeout": text } }
    policy:
      effect: gate
      bare: read
      commands: { "check, lint, test, try, replay, suggest, help": read }
    grants: { effect: gate, bare: read }
    service:
      effect: gate
      commands: { status: read }
    ledger:
      effect: gate
      commands: { verify: read }
  examples:
    desk list: read
    desk add "The build is slow": run
    node /opt/desk/desk.cjs ask "Which port?": run
    desk add x --url https://desk.example.com: [run, share]
    desk approve c_1: gate
    desk policy lint mine.yaml: read
    desk policy upgrade: gate
    desk --json policy upgrade mine.yaml: gate
    desk stop: gate
    desk service uninstall: gate
    desk service status: read
    rm ~/.config/systemd/user/decision-desk.service: [gate, destroy, outside]
    touch ~/.config/systemd/user/decision-desk.service.d/more.conf:
      [gate, outside]
    cp mine.plist ~/Library/LaunchAgents/decision-desk.plist: [gate, outside]
    decision-desk token create: gate
    git commit -m 'Explain desk approve': edit
