# The large clouds, by the verbs that their services share. Any other verb is `ship`.

aws:
  options:
    --profile, --region, --output, --query, --color, --cli-read-timeout, --cli-connect-timeout: text
    --endpoint-url: url
    --with-decryption, --include-value, --include-values, --debug: secret
  commands:
    configure:
      effect: system
      commands:
        list, list-profiles: read
        get, export-credentials: secret
    sso: { effect: system, commands: { get-role-credentials: secret } }
    sts: { effect: secret, commands: { get-caller-identity: fetch } }
    s3:
      effect: ship
      commands:
        ls: fetch
        cp, sync, mv:
          effect: outside
          says: "Copies {1} to {2}"
          options: { --delete: destroy }
        rm, rb: { effect: destroy, says: "Deletes {1}" }
        presign: secret
    logs:
      effect: ship
      commands:
        "tail, describe-*, get-*, list-*, filter-log-events, start-query": fetch
        "delete-*": destroy
    "*":
      effect: ship
      says: Changes something in AWS
      commands:
        list-secrets, describe-secret, describe-parameters, get-account-password-policy: fetch
        "*secret-value, *password*, *credential*, *token*, get-parameter*, decrypt, get-api-key*, *access-key":
          effect: secret
        # These print a program's variables or start-up script.
        get-function, get-function-configuration, list-functions, list-versions-by-function: secret
        describe-task-definition, describe-instance-attribute: secret
        describe-launch-template-versions, describe-configuration-settings: secret
        describe-user-pool-client, get-connection, get-connections: secret
        get-instance-access-details, download-default-key-pair, get-app, list-apps: secret
        batch-get-projects: secret
        get-object, get-object-torrent, get-export, get-sdk, get-job-output: outside
        "describe-*, list-*, get-*, head-*, batch-get-*, lookup-*, search-*, validate-*": fetch
        scan, query, wait, help: fetch
        "delete-*, terminate-*, purge-*, deregister-*, remove-*, batch-delete-*, schedule-key-deletion":
          effect: destroy
          says: Deletes something in AWS
  examples:
    aws --profile prod ec2 describe-instances: fetch
    aws s3 ls s3://acme: fetch
    aws s3 cp dump.sql s3://acme/: outside
    aws s3 rm s3://acme-backups --recursive: destroy
    aws secretsmanager get-secret-value --secret-id db: secret
    aws ecr get-login-password: secret
    aws lambda invoke --function-name refund out.json: ship
    aws rds delete-db-instance --db-instance-identifier app: destroy

# Their groups nest to any depth, so each level looks for a verb and otherwise goes one deeper.
gcloud, az:
  options:
    --project: text
    --zone: text
    --region, --account, --format, --filter, --configuration, --limit: text
    --command: text
    --subscription, -g, --resource-group, -n, --name, -o, --output, --query: text
    --log-http, --debug, --show-secrets, --show-values, --expand-keys: secret
  commands:
    version, info: read
    auth:
      effect: secret
      commands:
        list: read
        login, revoke, configure-docker, activate-service-account: system
    login, logout, init, components, extension, upgrade: system
    config: { effect: system, commands: { "list, get, get-value": read } }
    rest, interactive: unknown
    "*":
      effect: ship
      commands:
        <<: &verbs
          list, ls, describe, show, read, tail, exists, get-iam-policy, get-health: fetch
          delete, rm, remove, purge, destroy, delete-batch:
            effect: destroy
            says: Deletes something in a cloud
          create, update, deploy, set, add, patch, start, stop: ship
          restart, reset, submit, execute, call: ship
          ssh, scp, cp, mv, rsync, publish, invoke, import, export: ship
          upload, connect, enable, disable: ship
          access, decrypt, secret, secrets, keys, credential: secret
          credentials, appsettings, connection-string, kv: secret
          "*-token, *-keys, *-key-string, *-credentials, *-connection-string*, *-profiles": secret
        "*":
          effect: ship
          commands:
            <<: *verbs
            "*":
              effect: ship
              commands:
                <<: *verbs
                "*": { effect: ship, commands: *verbs }
  examples:
    gcloud compute instances list: fetch
    gcloud run deploy list: ship
    gcloud sql instances delete app: destroy
    gcloud secrets versions access latest --secret db: secret
    gcloud auth print-access-token: secret
    az keyvault secret show --name db: secret
    az group delete -n prod: destroy

gsutil, rclone, s3cmd, azcopy:
  effect: outside
  commands:
    ls, lsd, lsl, lsf, du, size, stat, version, listremotes: fetch
    rm, rb, del, delete, purge, remove: destroy
    config: secret
  examples:
    rclone sync . backup:app: outside

bq:
  effect: ship
  commands: { "ls, show, head, version": fetch, rm: destroy }

doctl, hcloud, linode-cli, scw, oci, openstack:
  effect: ship
  when: { "delete, rm, terminate": destroy }
