# Compilers, bundlers, test runners and frameworks for JavaScript. Being listed here also
# means that `npx NAME` is taken for the project's own copy.

tsc, typescript, tsgo, vue-tsc, svelte-check, tsup, tsdown, swc, babel, esbuild, rollup, rolldown, webpack, rspack:
  effect: run
  options:
    --outDir, --outdir, --out-dir, --outFile, --outfile, --out-file: writes
  examples:
    tsc --noEmit -p tsconfig.json: run
    esbuild a.ts --outfile=/etc/a.js: [run, outside]

vitest, jest, mocha, ava, tap, uvu, jasmine, karma, stryker, wdio, testcafe, cucumber-js:
  effect: run
  examples:
    vitest run src/deploy.test.ts: run

c8, nyc:
  effect: run
  operands: [tool]
  options: { "-r, --reporter, -x, --exclude, -n, --include": text }

vite: { effect: run, options: { --outDir: writes } }
parcel, rsbuild, webpack-dev-server, next, remix, react-router, react-scripts, vue-cli-service: run
svelte-kit, vitepress, eleventy, tailwindcss, postcss, sass, lessc: run
terser, metro, electron, electron-vite: run
typedoc, jsdoc, api-extractor, graphql-codegen: run
openapi-typescript, orval, tsr, tsc-alias, patch-package: run
knip, madge, depcheck, depcruise, ts-prune, publint, attw: run
size-limit, type-coverage, jscpd, tsd, flow: run
commitlint, lint-staged, cspell, secretlint, license-checker: run
lighthouse, wait-on: run

prettier, oxfmt, dprint, sort-package-json:
  effect: run
  options:
    -w, --write: { operands: writes }
    --config, --ignore-path, --log-level, --parser, --plugin: text
  examples:
    prettier --check .: run
    prettier --write src: [edit, run]
    prettier --write ~/other: [run, outside]

eslint, oxlint, stylelint, standard, xo, tslint, markdownlint, markdownlint-cli, markdownlint-cli2:
  effect: run
  options:
    --fix: { operands: writes }
    -c, --config, --ext, -f, --format, --rule, --max-warnings: text
    -o, --output-file: writes
  examples:
    eslint --fix src: [edit, run]

biome, @biomejs/biome, ultracite:
  effect: run
  options:
    --write, --fix, --apply: { operands: writes }
  examples:
    biome check: run

playwright, @playwright/test:
  effect: run
  commands:
    install: { effect: fetch, options: { --with-deps: system } }
    install-deps, uninstall: system
  examples:
    playwright test --project chromium: run
    playwright install --with-deps: [fetch, system]

cypress:
  effect: run
  options: { --record: share }

astro, nuxt, nuxi, ng, nest, gatsby, docusaurus, storybook, ember, quasar, svelte, sv:
  effect: run
  commands:
    add, update, upgrade, new, create, init, module, install: install
    deploy, publish: ship
    run: { operands: [task] }
    db: { effect: ship, says: Changes a database }
  examples:
    astro check: run
    ng add @angular/material: install
    docusaurus deploy: ship

expo, react-native, tauri:
  effect: run
  commands:
    install, add, init, upgrade: install
    "publish, publish:*, upload, upload:*": ship
    login, logout: system
    prebuild: { effect: run, options: { --clean: destroy } }
  examples:
    expo start: run
    expo install expo-camera: install
expo-doctor, detox: run
maestro: { commands: { "test, hierarchy": run, cloud: outside } }

electron-builder, electron-forge:
  effect: run
  options:
    -p, --publish: { value: text, when: { "always, onTag*": ship } }
  commands: { publish: ship }

shadcn, shadcn-ui: install

npm-check-updates, ncu:
  effect: fetch
  options: { "-u, --upgrade": edit, --doctor: install }

changeset, @changesets/cli:
  effect: edit
  commands:
    status: read
    publish, tag: ship
  examples:
    changeset publish: ship

semantic-release, release-it, np, standard-version, bumpp, gh-pages, release-please, chromatic:
  effect: ship
  says: Makes a release

vsce, @vscode/vsce, ovsx, jsr:
  effect: ship
  commands: { "package, ls": run }

turbo:
  operands: task
  options:
    -F, --filter, --concurrency, --cache-dir, --output-logs, --log-order, --ui: text
    --cwd: folder
  commands:
    ls, query, info: read
    login, logout, link, unlink: system
  examples:
    turbo run build test --filter web: run
    turbo run build deploy: [run, ship]

nx:
  operands: task
  options:
    -t, --target, --targets: task
    -p, --projects, --base, --head, --exclude: text
  commands:
    show, report, list: read
    reset, graph: run
    generate, g: edit
    add, migrate, init: install
    exec: { operands: [tool] }
  examples:
    nx run web:test: run
    nx affected -t deploy: [run, ship]
    nx release: [run, ship]

lerna, rush:
  options:
    --scope, --ignore, --concurrency, --to, --from: text
  commands:
    run: { operands: [task] }
    exec: { operands: [tool] }
    build, rebuild, test, check: run
    ls, list, changed, diff, info: read
    bootstrap, install: fetch
    add, update: install
    publish, version: ship
  examples:
    lerna version: ship

gulp, grunt, npm-run-all, npm-run-all2, run-s, run-p, rushx:
  operands: task
  bare: run

concurrently:
  operands: shell
  options:
    -n, --names, -c, --prefix-colors, -p, --prefix, -s, --success: text
  examples:
    concurrently "npm test" "npm publish": [run, ship]

nodemon:
  effect: run
  operands: [script]
  options:
    -x, --exec: shell
    -w, --watch, -e, --ext, -i, --ignore: text

cross-env:
  operands: [tool]
  examples:
    cross-env CI=1 jest: run

kill-port: { reader: kill-found, operands: text }

rimraf:
  operands: wipes
  examples:
    rimraf src: [edit, destroy]

pm2:
  commands:
    list, ls, l, status, logs, show, describe, info, monit, ping: read
    env, jlist, prettylist: secret
    start: { effect: run, when: { all: system } }
    restart, reload, stop, delete, del:
      effect: system
      says: "Stops or restarts {operands}"
    kill, flush, save, startup, unstartup, resurrect, update, install: system
    deploy: ship
  examples:
    pm2 logs api --lines 50: read
    pm2 delete all: system
