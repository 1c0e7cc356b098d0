# Hosts and hosted services. Most deploy when given no subcommand, so what is not listed is `ship`.

vercel, vc:
  effect: ship
  says: Changes a project on Vercel
  options:
    -S, --scope, -t, --token: text
    --cwd: folder
  commands:
    dev, build: run
    ls, list, inspect, logs, whoami: fetch
    pull: secret
    env:
      effect: ship
      commands:
        ls, list: fetch
        pull, run: secret
        rm, remove: destroy
    project, projects, domains, alias, dns, teams: &resource
      effect: ship
      commands:
        ls, list, inspect, info, status: fetch
        rm, remove, delete, destroy: destroy
    rm, remove: destroy
    login, logout, link, switch: system
  examples:
    vercel --prod: ship
    vercel ls: fetch
    vercel env pull: secret

netlify, ntl, netlify-cli:
  effect: ship
  commands:
    dev, build, serve: run
    "status, sites:list, logs, logs:*, functions:list": fetch
    env:get, env:list: secret
    "*:delete, env:unset": destroy

wrangler:
  effect: ship
  says: Changes something on Cloudflare
  options:
    -c, --config, -e, --env: text
  commands:
    dev: { effect: run, options: { "-r, --remote": ship } }
    types, check, build: run
    whoami, tail: fetch
    deploy, publish:
      effect: ship
      says: Deploys to Cloudflare
      options: { --dry-run: { instead: run } }
    delete: destroy
    deployments, versions, secret, queues, vectorize: *resource
    pages:
      effect: ship
      commands: { dev: run, "project, deployment, secret": *resource }
    kv, r2: { effect: ship, commands: { "*": *resource } }
    d1:
      effect: ship
      commands:
        list, info: fetch
        delete: destroy
        execute:
          effect: fetch
          options:
            --command: sql
            --file: { value: text, effect: ship }
        migrations:
          effect: ship
          options: { --local: { instead: edit }, "--remote, --preview": ship }
          commands: { "list, create": run }
    auth: secret
    login, logout: system
  examples:
    wrangler dev: run
    wrangler d1 execute app --remote --command 'delete from users':
      [fetch, destroy]
    wrangler kv key delete k: destroy

fly, flyctl:
  effect: ship
  options: { "-a, --app, -c, --config": text }
  commands:
    status, logs, version, releases, doctor: fetch
    apps, machine, machines, volumes, volume, secrets, ips, certs, checks, postgres, pg: *resource
    auth: { effect: secret, commands: { whoami: fetch } }
    tokens: secret
    destroy: destroy
  examples:
    fly logs -a app: fetch
    fly apps destroy app: destroy

heroku:
  effect: ship
  options: { "-a, --app, -r, --remote": text }
  commands:
    logs, ps, apps, apps:info, releases, addons, domains, status, pg:info, auth:whoami: fetch
    "config, config:get, auth:token, *:credentials*, authorizations*": secret
    "*:destroy, destroy, pg:reset": destroy
  examples:
    heroku config -a app: secret
    heroku pg:reset: destroy

railway, render, kamal, dokku, eb, amplify, azd, surge, now:
  effect: ship
  commands:
    status, logs, whoami, list, version: fetch
    variables, variable, vars, secrets, secret, printenv: secret
    down, delete, remove, terminate: destroy

firebase, firebase-tools:
  effect: ship
  options: { "-P, --project": text }
  commands:
    emulators:start, serve: run
    emulators:exec: { operands: [shell], options: { --only: text } }
    projects:list, apps:list, functions:list, functions:log: fetch
    "functions:config:get, *secrets:access, auth:export, login:ci": secret
    "*:delete, *:remove, *:destroy, hosting:disable": destroy
  examples:
    firebase deploy --only hosting: ship
    firebase firestore:delete --all-collections: destroy

supabase:
  effect: ship
  options: { --workdir: folder }
  commands:
    start, init, gen, test: run
    stop: { effect: run, options: { --no-backup: destroy } }
    status: secret
    db: { effect: ship, commands: { "diff, lint": run, reset: destroy } }
    migration, migrations:
      effect: ship
      commands: { "new, list": run, down: destroy }
    functions:
      effect: ship
      commands: { "serve, new": run, list: fetch, delete: destroy }
    projects, branches, secrets:
      effect: ship
      commands: { list: fetch, "api-keys, get": secret, delete: destroy }
  examples:
    supabase gen types typescript --local: run
    supabase db push: ship
    supabase db reset: destroy

convex:
  effect: ship
  commands: { "codegen, typecheck": run, logs: fetch, env: secret }

eas, eas-cli:
  effect: ship
  commands:
    whoami, build:list, build:view, update:list: fetch
    "env:*, credentials": secret

stripe:
  effect: ship
  says: Acts on a Stripe account
  commands:
    version, status, logs: fetch
    config, listen: secret

turso, neon, neonctl, pscale, sentry-cli, twilio, shopify:
  effect: ship
  when: { "delete, destroy, gc": destroy }
  commands: { "version, whoami, status": fetch }

localtunnel, tailscale:
  effect: outside
  says: Opens this machine to others
  commands: { "version, status": read }
  examples:
    tailscale funnel 3000: outside
