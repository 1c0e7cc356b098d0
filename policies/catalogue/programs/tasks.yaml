# Task runners and version managers. A task is judged by its name.

make, gmake, ninja:
  effect: run
  operands: task
  bare: run
  options:
    -C, --directory: folder
    -f, --file, --makefile: script
    --eval, -E: { value: text, effect: unknown }
  examples:
    make -j8 test lint: run
    make -C infra deploy: [run, ship]
    make install: [run, install]

just:
  operands: task
  bare: run
  options:
    -d, --working-directory: folder
    -f, --justfile: script
    -s, --show: text
    -c, --command: command
    --evaluate: secret
  examples:
    just test: run
    just db reset: [run, destroy]

task, mage, invoke, inv, poe, doit, scons, earthly, melos, moon, pants:
  operands: task
  bare: run
  options:
    -d, --dir: folder
  examples:
    task lint: run
    task release: [run, ship]

mise, rtx:
  operands: [task]
  bare: read
  options:
    -C, --cd: folder
    -E, --env, -j, --jobs: text
  commands:
    run, r, watch: { operands: task, bare: read }
    exec, x:
      effect: run
      operands: [text..., tool]
      options: { "-c, --command": shell }
      when: { "*@*, *:*": install }
    ls, list, current, which, where, doctor, version, registry, bin-paths, activate, help: read
    tasks:
      effect: read
      commands: { "run, r": { operands: task }, "add, edit": edit }
    config, cfg, settings, plugins:
      effect: system
      bare: read
      commands: { "ls, list, get": read }
    ls-remote, latest, outdated, search: fetch
    install, i: { effect: install, bare: fetch }
    use, u, upgrade, up:
      effect: install
      options: { "-g, --global": system }
    env, e, set: secret
    trust, uninstall, unuse, rm, prune, implode, self-update, cache, link, unset, reshim: system
  examples:
    mise run test:ci: run
    mise run release: [run, ship]
    mise exec -- go vet ./...: run
    mise exec -- npm publish: [run, ship]
    mise use -g node@22: [install, system]

asdf, fnm, volta, pyenv, rbenv, nodenv, goenv, rvm, sdk, jenv:
  effect: system
  bare: read
  commands: &versions
    ls, list, current, which, where, version, versions, use, env, init, shell, prefix, root: read
    ls-remote, list-remote, latest: fetch
    local, pin: edit
    install: [install, system]
    exec:
      &through {
        operands: [tool],
        harmless: --using= --node= --npm= --yarn= --pnpm=,
      }
    run: *through
  examples:
    pyenv global 3.12: system
    asdf exec npm publish: ship

nvm:
  effect: system
  bare: read
  commands:
    <<: *versions
    exec: { operands: [text, tool], harmless: --silent }
    run: { operands: [text, script], harmless: --silent }
  examples:
    nvm use 20: read
    nvm exec 20 npm publish: ship

fvm:
  operands: [command]
  bare: read
  commands:
    list, releases, doctor: read
    install, use, global, remove: system
    exec: { operands: [command] }
  examples:
    fvm flutter test: run

flox, opam:
  commands:
    activate, exec: { operands: [tool], bare: read }
    list, show, env, search: read
    install, upgrade, update: install

bazel, bazelisk, buck2:
  commands:
    build, test, coverage, clean, shutdown: run
    query, cquery, aquery, info, version, targets: read
    fetch, sync, mod: fetch
    run:
      operands: [task]
      when:
        "*deploy*, *publish*, *release*, *push*, *.apply": ship
        "*.delete": destroy
  examples:
    bazel test //deploy/...: run
    bazel run //app:deploy: [run, ship]

nix:
  options: { "-c, --command": tool }
  commands:
    build, develop, fmt, eval, log:
      effect: run
      when: { "*:*, nixpkgs*": install }
    flake:
      commands: { "check, show, metadata": run, "update, lock": install }
    search: fetch
    run, shell: install
    profile, store, registry: system
    copy: outside
  examples:
    nix develop -c cargo publish: [run, ship]

nix-shell:
  effect: run
  options:
    --run, --command: shell
    -p, --packages: install

devbox, devenv:
  commands:
    run, shell: { operands: [tool] }
    install: fetch
    add, update: install

direnv:
  commands:
    status, version: read
    exec: { operands: [text, command] }
    allow, deny: system
    export, dump: secret

pre-commit, prek, lefthook:
  bare: run
  commands:
    run, validate, validate-config: run
    autoupdate, try-repo: install
    install, install-hooks: { effect: system, says: Installs git hooks }
    uninstall: { effect: system, says: Removes git hooks }
  examples:
    pre-commit run --all-files: run
    pre-commit uninstall: system

husky: system
