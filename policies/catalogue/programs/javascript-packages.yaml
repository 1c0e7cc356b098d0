# JavaScript's package managers and runtimes. Restoring what the project already names is `fetch`.

npm:
  bare: read
  options:
    --prefix, -C: folder
    -w, --workspace, --loglevel, --omit, --include, --tag, --access, --otp, --cache: text
    --registry: &registry
      value: text
      effect: install
      says: Uses another registry
    --userconfig, --globalconfig, --script-shell, --node-options:
      value: text
      effect: unknown
    --git, --shell, --editor, --browser: shell
  commands:
    install, i, add, in: &add
      effect: install
      says: Installs {operands}
      reader: restore
      bare: { instead: fetch, says: Installs the project's packages }
      options: &global
        -g, --global: &globally
          effect: system
          says: Changes the packages of the whole machine
        --location: { value: text, when: { global: system } }
      # These are the options of npm, pnpm, yarn, bun and deno together.
      harmless: &installing >-
        -D -d --dev --save-dev -S --save --no-save -E --exact --save-exact -O --optional --save-optional -P --prod
        --production --save-prod --peer --save-peer -T --tilde --only= --no-optional --legacy-peer-deps -f --force
        --strict-peer-deps --strict-peer-dependencies --no-strict-peer-dependencies --install-links --install-strategy=
        --ignore-scripts --no-ignore-scripts --foreground-scripts --ignore-engines --engine-strict --audit --no-audit
        --fund --no-fund --no-progress --progress --no-color --color -s --silent -q --quiet --verbose --json
        --dry-run --offline --prefer-offline --prefer-online --no-cache --package-lock --no-package-lock
        --package-lock-only --lockfile-only --no-lockfile --frozen --frozen-lockfile --no-frozen-lockfile
        --prefer-frozen-lockfile --fix-lockfile --pure-lockfile --immutable --immutable-cache --check-cache
        --check-files --inline-builds --mode= --non-interactive --network-timeout= --fetch-timeout= --fetch-retries=
        --workspaces --include-workspace-root --workspace-root --ignore-workspace -W -r --recursive
        --shamefully-hoist --linker= --backend= --os= --cpu= --libc= --before= --no-bin-links --no-summary
        --no-update-notifier --save-text-lockfile --config.confirmModulesPurge -L --latest -y --yes
    ci, clean-install:
      &restore {
        effect: fetch,
        reader: restore,
        options: *global,
        harmless: *installing,
      }
    update, up, upgrade: &update
      effect: install
      says: Updates packages
      options: *global
    uninstall, remove, rm, un, r, prune, dedupe: &remove
      effect: edit
      options: *global
    run, run-script: &run
      operands: [tool]
      bare: read
      commands:
        test, t: run
        env: secret
        "-": { effect: run, input: code }
    test, t, start, stop, restart, rebuild: run
    pack: { effect: run, options: { --registry: url } }
    exec, x: &npx
      operands: [package]
      options:
        -p, --package: { value: text, effect: install }
        -c, --call: shell
        --no, --no-install: { operands: [tool] }
        -w, --workspace: text
        --prefix: folder
        --registry: *registry
      harmless: >-
        -y --yes -q --quiet -s --silent --offline --prefer-offline --prefer-online --ignore-existing --bun -b
        --workspaces --ws --include-workspace-root --ignore-scripts --legacy-peer-deps --loglevel= --cache= --verbose
        --no-update-notifier -v --version
    ls, list, ll, la, explain, why, root, prefix, bin, query, fund, help, sbom:
      { effect: read, options: { --registry: url } }
    view, info, show, v, search, s, find, outdated, ping, whoami, doctor, diff: &asks
      effect: fetch
      options: &asking { --registry: url, "-g, --global": flag }
    audit: &audit
      effect: fetch
      options: { <<: *asking, --fix: install }
      commands: { fix: install }
    init, create: &init
      effect: install
      bare: edit
      # The package that makes the project takes these, also after `--`.
      when: { "--overwrite*, --force, -f": unknown }
      options: { "--force, -f": unknown }
    pkg: { effect: edit, commands: { get: read } }
    version: { effect: edit, bare: read }
    config, c: &config
      effect: system
      commands:
        get: &config-get
          effect: read
          when: { "*auth*, *token*, *password*": secret }
        list, ls: read
    get: *config-get
    cache: &cache
      effect: system
      commands: { "ls, list, verify, dir, path": read }
    link, ln, unlink, set, login, logout, adduser: system
    publish: &publish
      effect: ship
      says: Publishes a package
      options: { --dry-run: { instead: run } }
    unpublish: [ship, destroy]
    deprecate: ship
    dist-tag, dist-tags, owner, access, team, org:
      &lists { effect: ship, commands: { "ls, list, get": *asks } }
    token: secret
  examples:
    npm ci: fetch
    npm ci --prefix ~/other: [fetch, outside]
    npm install --legacy-peer-deps: fetch
    npm i -D left-pad: install
    npm i -g typescript: [install, system]
    npm -w web run build: run
    npm run build --prefix ~/other: [run, outside]
    npm test -- deploy.test.ts: run
    npm run release: [run, ship]
    npm run typeorm -- schema:drop: destroy
    npm view react version: fetch
    npm --registry https://registry.example.com view react: fetch
    npm -g install typescript: [install, system]
    npm install --proxy http://example.com: [install, unknown]
    npm create vite web -- --overwrite: [install, unknown]
    npm publish --dry-run false: ship
    npm publish --access public: ship
    npm publish --dry-run: run
    npm publish --dry-run=false: ship
    npm config get //registry.example.com/:_authToken: secret

npx, pnpx, bunx:
  <<: *npx
  examples:
    npx tsc --noEmit: run
    npx -y left-pad: install
    npx -p left-pad tsc: [run, install]
    npx wrangler deploy: ship

# pnpm, yarn and bun take a script or a program of the project in place of a subcommand.
pnpm:
  operands: [tool]
  bare: read
  options:
    -C, --dir, --prefix: folder
    -F, --filter, --filter-prod, --reporter, --loglevel, --workspace-concurrency, --store-dir: text
    --registry: *registry
  commands:
    <<: &scripts
      test, t, start, dev, build, lint, format, fmt, check, watch, serve, preview, clean, rebuild, pack: run
    install, i, add: { <<: *add, options: { <<: *global, -w: flag } }
    update, up, upgrade: *update
    remove, rm, uninstall, un, prune, dedupe: *remove
    run: *run
    exec:
      operands: [tool]
      options: { "-c, --shell-mode": { operands: shell } }
    dlx: *npx
    create, init: *init
    ls, list, ll, why, root, bin, licenses, help: read
    view, info, show, v, search, outdated, ping, whoami: *asks
    fetch: fetch
    dist-tag, owner, access: *lists
    audit: *audit
    patch, patch-commit, import, version, pkg: edit
    approve-builds: install
    config, c: *config
    get: *config-get
    store, cache: { effect: system, commands: { "path, status, list": read } }
    link, ln, unlink, env, setup, self-update, set, login, logout, adduser: system
    publish: *publish
    unpublish, deprecate, deploy: ship
    token: secret
    recursive, multi, m: unknown
  examples:
    pnpm install --frozen-lockfile: fetch
    pnpm --filter web add zod: install
    pnpm --filter web run deploy: [run, ship]
    pnpm -r typecheck: run
    pnpm release: [run, ship]
    pnpm exec vitest run: run
    pnpm prisma migrate reset: destroy

yarn:
  operands: [tool]
  bare: fetch
  options:
    --cwd: folder
    --registry: *registry
  commands: &yarn
    <<: *scripts
    install: *add
    add, up, upgrade, upgrade-interactive, create, plugin, set: install
    remove, dedupe, init, patch, version: edit
    run, exec: { operands: [tool], bare: read }
    dlx: *npx
    list, why, bin, licenses, explain, help, versions: read
    info, outdated, audit: *asks
    config: { effect: system, commands: { get: *config-get, list: secret } }
    cache: *cache
    global, link, unlink, login, logout: system
    publish: *publish
    owner, tag, team: *lists
    npm:
      { effect: ship, commands: { "info, audit, whoami": *asks, tag: *lists } }
    workspace:
      commands:
        "*":
          operands: [tool]
          commands:
            <<: *scripts
            add, up, upgrade, dlx, create: install
            remove: edit
            run, exec: { operands: [tool] }
            npm: ship
    workspaces:
      commands:
        list, info: read
        focus: fetch
        run: { operands: [task] }
        foreach:
          operands: [tool]
          options: { "--from, --include, --exclude, -j, --jobs": text }
          commands: { run: { operands: [task] }, exec: { operands: [tool] } }
  examples:
    yarn --immutable: fetch
    yarn test: run
    yarn add zod: install
    yarn workspace web build: run
    yarn workspace web deploy: [run, ship]
    yarn workspaces foreach -A npm publish: ship
    yarn npm publish: ship

bun:
  operands: [tool]
  bare: read
  options:
    --cwd: folder
    -F, --filter, --env-file, --port, --config, --tsconfig-override: text
    -r, --preload: script
    -e, --eval, -p, --print: { value: code, operands: text }
    --registry: *registry
  commands:
    <<: *scripts
    install, i, add, a:
      <<: *add
      options: { <<: *global, "-p, -r": flag }
    ci: *restore
    update: *update
    remove, rm: *remove
    run: *run
    exec: { operands: shell }
    x: *npx
    create, c, init: *init
    info, outdated, audit: *asks
    why: read
    patch: edit
    pm:
      commands:
        ls, bin, hash, untrusted, why: read
        view, whoami: *asks
        pack, version, pkg, migrate: edit
        cache: { effect: system, bare: read }
        trust: install
    link, unlink, upgrade: system
    publish: *publish
  examples:
    bun install: fetch
    bun test src/a.test.ts: run
    bun run tsc:check: run
    bun run src/cli.tsx --help: run
    bun scripts/deploy.ts: [run, ship]
    bun -e 'console.log(1)': run
    bun add -g zod: [install, system]

deno:
  options:
    -c, --config, --import-map, --filter: text
  commands:
    run, serve: { operands: [script] }
    eval: { operands: [code] }
    task: { operands: [task], bare: read }
    test, bench, check, lint, compile, coverage, doc: run
    fmt: { effect: run, operands: writes }
    info, types: read
    cache: fetch
    outdated: { effect: fetch, options: { "-u, --update": install } }
    install, i, add: *add
    remove, init: edit
    upgrade, uninstall: system
    publish: *publish
    deploy: ship
  examples:
    deno test -A: run
    deno task deploy: [run, ship]
    deno run -A npm:cowsay: unknown

corepack:
  operands: [package]
  bare: read
  commands:
    enable, disable, prepare, install, pack, hydrate, cache: system
    use, up: install
  examples:
    corepack enable: system
    corepack pnpm test: run
