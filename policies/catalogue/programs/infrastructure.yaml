terraform, tofu, terragrunt:
  commands:
    version, graph, providers: read
    validate: run
    fmt: { effect: run, operands: writes }
    plan:
      {
        effect: [run, fetch],
        options: { "-out, -generate-config-out": writes },
      }
    init, get:
      effect: fetch
      options:
        {
          "-upgrade, -from-module": install,
          "-migrate-state, -force-copy": ship,
        }
    # State holds credentials in the clear, and only the plain listings hide them.
    output: { effect: secret, bare: fetch, options: { "-json, -raw": secret } }
    show: { effect: fetch, options: { -json: secret } }
    console: secret
    state:
      effect: ship
      commands: { "list, show": fetch, pull: secret, rm: destroy }
    workspace:
      effect: ship
      commands: { "list, show": fetch, select: edit, delete: destroy }
    apply:
      effect: ship
      says: Changes live infrastructure
      options: { -destroy: destroy }
    import, refresh, taint, untaint, force-unlock, test: ship
    destroy: &destroys { effect: destroy, says: Destroys live infrastructure }
    login, logout: system
  examples:
    terraform -chdir=infra plan: [run, fetch]
    terraform apply -auto-approve: ship
    terraform destroy: destroy
    terraform state pull: secret

pulumi:
  options:
    -C, --cwd: folder
    -s, --stack: text
    --show-secrets: secret
  commands:
    version, about, whoami, preview, logs: fetch
    up, update, refresh, import, cancel, state: ship
    destroy, down: *destroys
    stack:
      effect: ship
      bare: fetch
      commands: { "ls, output, history": fetch, rm: destroy, export: secret }
    config: { effect: edit, commands: { get: secret } }
    env: secret
  examples:
    pulumi up --yes: ship

cdk, aws-cdk, cdktf, sam, serverless, sls, sst:
  options:
    --profile, --stage, --region, -c, --context: text
  commands:
    synth, synthesize, build, package, validate, ls, list, doctor: run
    diff, logs, info: fetch
    deploy, bootstrap, sync, watch, dev, invoke, rollback, import, publish: ship
    destroy, delete, remove: *destroys
    secret, secrets, print: secret
  examples:
    npx cdk synth: run
    npx cdk deploy --all: ship

ansible, ansible-playbook, ansible-pull, salt, fab:
  effect: ship
  says: Runs tasks on other machines
  options:
    --syntax-check, --list-tasks, --list-hosts: { instead: run }
  examples:
    ansible-playbook site.yml: ship
ansible-galaxy: install

packer: { effect: ship, commands: { "fmt, validate, inspect, version": run } }
nomad, consul:
  effect: ship
  commands: { "status, version, members, validate, fmt": fetch }
