# Programs that run another command. Each lists all its harmless options, since the value of one
# that is not listed would be taken for the command.
timeout, gtimeout:
  options:
    -s, --signal, -k, --kill-after: text
  harmless: -v --verbose -f --foreground -p --preserve-status
  operands: [text, command]
  examples:
    timeout -k 5 60 git push origin main: ship
nohup, builtin, setsid, busybox, unbuffer, chronic, noglob, nocorrect:
  operands: command
  harmless: -f --fork -w --wait -p -e -v
exec: { operands: command, harmless: -a= -c -l }
nice, ionice: { operands: command, harmless: -n= --adjustment= -c= --class= -t }
stdbuf, gstdbuf:
  { operands: command, harmless: -i= -o= -e= --input= --output= --error= }
caffeinate: { operands: command, harmless: -t= -w= -d -i -m -s -u }
time, gtime:
  operands: command
  options: { "-o, --output": writes }
  harmless: -f= --format= -p --portability -v --verbose -l -h -a --append -q
xvfb-run:
  operands: command
  options: { "-e, --error-file": writes }
  harmless: -s= --server-args= -n= --server-num= -a --auto-servernum -d --auto-display -w= --wait=
taskset, chrt:
  { operands: [text, command], harmless: -c --cpu-list -a -f -r -b -i -o }
faketime: { operands: [text, command], harmless: -f -m }
numactl:
  operands: command
  bare: read
  harmless: -N= --cpunodebind= -m= --membind= -C= --physcpubind= -i= --interleave= -l --localalloc -H --hardware -s --show
arch:
  operands: command
  bare: read
  harmless: -arm64 -arm64e -x86_64 -arch=
flock:
  operands: [writes, command]
  options: { "-c, --command": shell }
  harmless: -w= --wait= --timeout= -E= -n --nonblock -x --exclusive -s --shared -u --unlock -o --close
ccache, sccache:
  operands: command
  bare: read
  harmless: -s --show-stats -z --zero-stats -p --show-config -v --start-server --stop-server
strace, ltrace:
  operands: command
  options: { "-o, --output": { value: writes, when: { "|*, !*": unknown } } }
  harmless: -f -c -C -t -T -r -y -v -q -x -k -w -e= --trace= -s= -P=
mpirun, mpiexec:
  operands: command
  harmless: -n= -np= --np= -x= --oversubscribe --allow-run-as-root --bind-to= --map-by=
watchexec:
  reader: joined-words
  operands: command
  harmless: -e= --exts= -w= --watch= -i= --ignore= -f= --filter= -r --restart -c --clear -d= --debounce= -q
entr:
  operands: command
  options: { -s: { operands: shell } }
  harmless: -a -c -d -n -p -r -z

# These shorten a command's output for an agent. rtk also has commands of its own.
rtk:
  operands: command
  bare: read
  harmless: -v --verbose -u --ultra-compact --skip-env
  commands:
    proxy: { operands: command, harmless: -v }
    err, test, summary, run:
      reader: joined-words
      operands: command
      options: { "-c, --command": shell }
      harmless: -v
    read, smart, json, log: { operands: reads }
    # It searches folders whole, and its -l is a line's length.
    grep:
      reader: search
      operands: text
      options:
        --regexp, -e: text
        --file, -f: reads
        --ignore-case, -i: flag
        --invert-match, -v: flag
        --hidden, -r, -R, --no-ignore: flag
        --include, -g, --glob, -t, --file-type: text
        -A, -B, -C: text
        -m, --max, --max-len: text
        --pre: { value: text, effect: unknown }
    lint, format: { effect: run }
    deps, discover, session, cc-economics, verify, rewrite, pipe, hook-audit, help:
      { effect: read, operands: text }
    gain: { effect: read, options: { --reset: destroy } }
    config: { effect: read, options: { --create: outside } }
    env: { effect: secret, says: "Shows variables, which may hold credentials" }
    init:
      effect: system
      says: Changes an agent's hooks
      options: { --show: { instead: read } }
    trust, untrust, telemetry: system
  examples:
    rtk git status: read
    rtk -v git push origin main: ship
    rtk proxy git reset --hard: [edit, destroy]
    rtk test cargo test: run
    rtk err 'npm test; npm publish': [run, ship, unknown]
    rtk read .env: secret
    rtk grep -l 80 TOKEN .env: secret
    rtk gain --history: read
tokf:
  commands:
    run: { operands: command, harmless: --no-filter --timing -v --verbose }
    ls, which, show, gain: read

command:
  operands: command
  options:
    -v, -V: { instead: read, operands: text }
  harmless: -p
  examples:
    command -v terraform: read
env:
  reader: variables
  operands: command
  options:
    -u, --unset: text
    -C, --chdir: folder
    --split-string, -S: { value: shell, effect: unknown }
  harmless: -i --ignore-environment -0 --null -v --debug
  examples:
    env -u CI FOO=1 git status: read
    env LD_PRELOAD=x.so ls: unknown
    env: secret
    env -a ls rm -r src: unknown
xargs:
  reader: xargs
  operands: command
  options:
    -I, -J: text
    -i, --replace: flag
    -n, --max-args, -P, --max-procs, -L, -s, -d, --delimiter, -E: text
    -a, --arg-file: { value: reads, effect: unknown }
  harmless: -0 --null -r --no-run-if-empty -t --verbose -x --exit -o -l --max-lines -S= -R= --max-chars=
  examples:
    git ls-files | xargs wc -l: read
    grep -rl a src | xargs sed -i s/a/b/: edit
    git ls-files | xargs rm: [edit, destroy]
watch:
  reader: joined-words
  operands: command
  harmless: >-
    -n= --interval= -q= --equexit= -d --differences -t --no-title -c --color -g --chgexit -e --errexit -b -p -w -x
  examples:
    watch -n 5 git status: read
    watch echo 'a; git reset --hard': [edit, destroy]
hyperfine:
  operands: shell
  options:
    -p, --prepare, -s, --setup, -c, --cleanup: shell
    -w, --warmup, -r, --runs, -m, --min-runs, -n, --command-name: text
    --export-json, --export-markdown, --export-csv: writes
sudo, doas, pkexec:
  effect: system
  says: Runs a command as another user
  operands: command
  options: { "-u, --user, -g, --group, -p, -C": text }
  examples:
    sudo -u root git push origin main: [system, ship]
su:
  effect: [system, unknown]
  says: Runs a command as another user
  input: shell
  options:
    -c, --command, --session-command: shell
chroot:
  effect: [system, unknown]
  says: Runs a command in another system
  operands: [text, command]
nsenter, unshare:
  effect: [system, unknown]
  says: Runs a command in another system
  operands: command
