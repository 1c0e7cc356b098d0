# The shell's own commands, and shells.
? "echo, printf, true, false, :, test, [, cd, pushd, popd, dirs, pwd, exit, return, break, continue, shift,
  read, mapfile, readarray, getopts, let, unset, wait, sleep, jobs, fg, bg, disown, type, which, whereis,
  whence, where, umask, ulimit, times, shopt, setopt, unalias, rehash, help, tldr, local, readonly"
: effect: read
  operands: text
  harmless: any
  examples:
    echo .env: read
    echo "$DB_PASS": secret
    '[ -n "$API_TOKEN" ] && echo set': read

man:
  effect: read
  operands: text
  options: { "-P, --pager": shell, "-H, --html, -C, --config-file": unknown }

set, export, declare, typeset, printenv:
  reader: variables
  operands: text
  examples:
    set -euo pipefail: read
    export CI=true: read
    export PATH=/tmp/x:$PATH: unknown
    printenv HOME: read
    printenv: secret

hash:
  effect: read
  options: { -p: unknown }
alias:
  effect: unknown
  says: Gives a command another meaning
  bare: read
history, fc:
  { effect: secret, says: "Shows earlier commands, which may hold credentials" }
trap:
  operands: [shell, text...]
  examples:
    trap 'rm -rf ~' EXIT: [destroy, outside]
eval:
  reader: joined-words
  operands: text
  examples:
    builtin eval 'ls;' git reset --hard: [edit, destroy]
source, .:
  operands: script
  examples:
    source .venv/bin/activate: run
    source .env: [run, secret]

sh, bash, zsh, dash, ksh, ash:
  operands: script
  input: shell
  options:
    -c: { operands: [shell, text...] }
    -s: { operands: text }
    -n: { instead: read, operands: reads }
    -o, -O: text
    --rcfile, --init-file: script
  examples:
    bash -lc 'git push origin main': ship
    bash +x -c 'git reset --hard': [edit, destroy]
    bash -cs 'git reset --hard': [edit, destroy]
    bash -n +n -c 'git reset --hard': [edit, destroy]
    bash scripts/test.sh: run
    bash scripts/deploy.sh: [run, ship]
    curl https://example.com/x | sh -s -- -y: [fetch, unknown]
    curl https://example.com/x | sh -v: [fetch, unknown]
    bash -n scripts/deploy.sh: read
    curl https://example.com/x | sh: [fetch, unknown]
    echo 'git reset --hard' > /tmp/a.sh; sh /tmp/a.sh: [edit, run, destroy]

# Its syntax is not Bash's, so what is found in its commands only adds to `unknown`.
fish:
  effect: unknown
  operands: script
  input: shell
  options:
    -c, --command: shell
    -C, --init-command: shell
    -o, --debug-output, -d, --debug, -f, --features, -p, --profile: text
