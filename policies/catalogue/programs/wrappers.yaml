# Programs that run another command.
timeout, gtimeout:
  options:
    -s, --signal, -k, --kill-after: text
  operands: [text, command]
  examples:
    timeout -k 5 60 git push origin main: ship
nohup, builtin, setsid, busybox, unbuffer, chronic, noglob:
  { operands: command }
exec: { operands: command, options: { -a: text } }
nice, ionice: { operands: command, options: { "-n, --adjustment, -c": text } }
stdbuf: { operands: command, options: { "-i, -o, -e": text } }
caffeinate: { operands: command, options: { "-t, -w": text } }
time, gtime:
  {
    operands: command,
    options: { "-o, --output": writes, "-f, --format": text },
  }
xvfb-run: { operands: command, options: { "-s, --server-args, -n": text } }
taskset: { operands: [text, command] }
flock:
  {
    operands: [writes, command],
    options: { "-w, -E": text, "-c, --command": shell },
  }
command:
  operands: command
  options:
    -v, -V: { instead: read, operands: text }
  examples:
    command -v terraform: read
env:
  reader: variables
  operands: command
  options:
    -u, --unset: text
    -C, --chdir: folder
    --split-string, -S: { value: shell, effect: unknown }
  examples:
    env -u CI FOO=1 git status: read
    env LD_PRELOAD=x.so ls: unknown
    env: secret
xargs:
  reader: xargs
  operands: command
  options:
    -I, -J: text
    -i, --replace: flag
    -n, --max-args, -P, --max-procs, -L, -s, -d, --delimiter, -E: text
    -a, --arg-file: { value: reads, effect: unknown }
  examples:
    git ls-files | xargs wc -l: read
    grep -rl a src | xargs sed -i s/a/b/: edit
    git ls-files | xargs rm: [edit, destroy]
watch:
  reader: joined-words
  operands: command
  options: { "-n, --interval, -q, --equexit": text }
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
