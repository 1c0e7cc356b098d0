# Hubs of models and data, and trackers of experiments.

hf, huggingface-cli:
  effect: ship
  when: { "delete, rm": destroy }
  commands:
    version, env, scan-cache: read
    whoami, status: fetch
    download:
      effect: fetch
      operands: text
      options: { "--local-dir, --cache-dir": writes }
    auth: { effect: secret, commands: { whoami: fetch } }
    login, logout: secret
    delete-cache: system
    jobs:
      effect: ship
      options:
        { "--secrets, -s, --secrets-file": { value: text, effect: secret } }
      commands: { "ps, logs, inspect": fetch, cancel: destroy }
    cache: { effect: system, commands: { "ls, list, scan, verify": read } }
    models, datasets, spaces, papers:
      effect: ship
      commands: { "ls, list, info, search": fetch }
  examples:
    hf download acme/bert --local-dir models/bert: [edit, fetch]
    hf upload acme/bert out: ship

wandb:
  effect: ship
  when: { "delete, destroy": destroy }
  commands:
    version, whoami, status, projects, pull: fetch
    offline, disabled: edit
    login: secret

dvc:
  effect: ship
  when: { "delete, destroy, gc, remove": destroy }
  commands:
    version, doctor, dag, diff, root: read
    status, list, ls, fetch, whoami: fetch
    pull, checkout:
      effect: [edit, fetch]
      options: { "--force, -f": destroy }
    add, init, commit: edit
    repro: run
    metrics, params, plots, stage, data, exp:
      effect: ship
      when: { "remove, clean": destroy }
      commands: { "show, diff, list, ls, status": read, run: run }
  examples:
    dvc repro: run
    dvc push: ship

mlflow:
  effect: ship
  when: { "delete, gc": destroy }
  commands:
    ui, server, doctor: run
    runs, experiments, artifacts:
      effect: ship
      when: { delete: destroy }
      commands:
        list, search, describe: fetch
        download:
          effect: [edit, fetch]
          options: { "-d, --dst-path": writes }
  examples:
    mlflow experiments search: fetch

torchrun, deepspeed:
  effect: run
  options:
    --hostfile, -H: { value: text, effect: ship, says: Runs on other machines }

tensorboard:
  effect: run
  options:
    --logdir: text
    --bind_all: { effect: outside, says: Opens a server to the network }
