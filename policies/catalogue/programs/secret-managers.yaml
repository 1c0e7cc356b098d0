# Whatever these do, they handle credentials.

vault, bao, bws, lpass, doppler, infisical, chamber, aws-vault:
  effect: secret
  when: { "delete, destroy, rm, revoke": destroy }
  commands:
    version, status, whoami: read
  examples:
    vault kv get secret/db: secret
    doppler run -- npm test: secret

ansible-vault, git-crypt, dotenvx, @dotenvx/dotenvx, envchain, teller:
  effect: secret
  examples:
    ansible-vault view group_vars/all.yml: secret

dotenv, dotenv-cli:
  operands: [tool]
  options:
    -e, -f, --file, -v: text
    -c: { value: text, when: &live { "prod*, staging, live": secret } }
    -p: { value: text, effect: secret }
  commands:
    run: { operands: [tool] }
    list, get: secret
  examples:
    dotenv -e .env.test -- vitest run: run
    dotenv list: secret
    dotenv -e .env.production -- node seed.js: [run, secret]

env-cmd:
  operands: [tool]
  options:
    -e, --environments: { value: text, when: *live }
  harmless: -f= --file= -r= --rc-file= --fallback --no-override --silent --verbose -x --expand-envs
