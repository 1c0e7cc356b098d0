# Programs that work on other machines. src/effects/targets/host.ts reads what ssh, scp and rsync do
# there, and knows an option by the first of its spellings here.

ssh, mosh:
  effect: ship
  says: Runs a command on {1}
  operands: text
  options:
    --port, -p: text
    --login, -l: text
    <<: &connects
      --identity, -i: text
      --option, -o: text
      --jump, -J: text
      -F, -c: text
    -S: text
    -L, -R, -D, -W, -E, -O, -B, -I, -Q, -b, -e, -m, -w: text
  examples:
    ssh deploy@example.com uptime: ship
    ssh gpu 'cd runs && python train.py > train.log': ship
    ssh gpu rm -rf /data: [ship, destroy]
    ssh gpu 'cat ~/.aws/credentials': [ship, secret]
    ssh gpu sudo reboot: [ship, system]
ssh-copy-id: ship
sshpass:
  operands: command
  options: { "-p, -P, -d": text, -f: reads }
scp:
  reader: copy
  operands: text
  options:
    --port, -P: text
    <<: *connects
    -l: text
    -S, -D: { value: text, effect: unknown }
  examples:
    scp a.txt host:runs: [outside, ship]
    scp -P 2222 -i ~/.ssh/gpu host:runs/a.txt .: [edit, ship]
    scp host:.env.production /tmp: [edit, ship, secret]
rsync:
  reader: copy
  operands: text
  options:
    --delete, --delete-after, --delete-before, --delete-during, --delete-excluded, --del: flag
    --remove-source-files: destroy
    --exclude: text
    --include: text
    --exclude-from: reads
    --include-from: reads
    --files-from: reads
    --filter, -f: text
    --rsh, -e: text
    --rsync-path: { value: text, effect: unknown }
  examples:
    rsync -a src/ /tmp/copy/: edit
    rsync -a --delete /tmp/empty/ src/: [edit, destroy]
    rsync -az -e 'ssh -p 2222' src/ host:app/src/: [outside, ship]
    rsync -a -e ./tunnel src/ host:app/: [outside, ship, unknown]
    rsync -a --delete src/ host:app/: [outside, ship, destroy]

# Compute services. targets.yaml says which of their commands are jobs.
modal:
  effect: ship
  options: { "-e, --env": text }
  commands:
    run:
      &job {
        effect: ship,
        says: Runs a job on a compute service,
        operands: text,
      }
    shell:
      effect: [ship, unknown]
      says: Opens a shell on a compute service
      operands: text
      options: { "--cmd, -c": { value: text, instead: ship } }
    app, container, environment, profile, dict, queue:
      effect: ship
      commands: &manages
        list, ls, logs, history, current: fetch
        rm, delete, clear: destroy
    volume:
      effect: ship
      commands:
        <<: *manages
        get:
          effect: ship
          says: Copies {2} from a compute service
          operands: [text, text, writes]
        put:
          effect: ship
          says: Copies {2} to a compute service
          operands: [text, reads, text]
          options: { "--force, -f": destroy }
    secret, token, config: secret
  examples:
    modal run train.py --epochs 3: ship
    modal app logs train: fetch
    modal volume rm data /old: destroy
sbatch: { <<: *job, options: { --wrap: shell } }
srun, qsub, bsub, condor_submit: *job
squeue, sinfo, sacct, sstat, sprio, seff, qstat, bjobs, bqueues, bpeek, condor_q:
  { effect: fetch, operands: text }
scontrol: { effect: ship, commands: { show: fetch } }
scancel, qdel, bkill, condor_rm:
  { effect: destroy, says: Cancels jobs on a cluster }
sky:
  effect: ship
  commands:
    <<: &sky
      launch, exec: *job
      status, queue, logs, check, show-gpus, cost-report: fetch
      down, cancel: destroy
    jobs: { effect: ship, commands: *sky }
  examples:
    sky jobs launch train.yaml: ship
    sky down gpu: destroy
# These rent machines, or run work on them.
vastai, runpodctl, brev, dstack, anyscale, beaker, databricks:
  effect: ship
  when: { "delete, destroy, remove, terminate": destroy }
  commands: { "get, show, search, list, ls, ps, logs, status, version": fetch }
  examples:
    vastai show instances: fetch
    runpodctl create pod: ship
ray:
  commands:
    status: fetch
    start, stop: run
    job:
      commands:
        submit: { <<: *job, options: { --working-dir: reads } }
        list, status, logs: fetch
        stop, delete: destroy
    up, exec, submit, attach: ship
    down: destroy
kaggle:
  commands:
    config, auth: secret
    "*":
      effect: ship
      commands:
        list, files, status, leaderboard, submissions: fetch
        download, output, pull:
          { effect: [edit, fetch], options: { "-p, --path": writes } }
        push: { <<: *job, options: { "-p, --path": reads } }
        init: edit
        delete: destroy
  examples:
    kaggle kernels push -p notebook: ship
    kaggle kernels status ana/train: fetch
