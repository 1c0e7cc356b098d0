dart, flutter:
  options:
    -d, --device-id, -t, --target, --flavor: text
  commands:
    test, analyze, format, fix, build, compile, doc, drive, gen-l10n, clean, create: run
    run: run
    "*.dart": run
    doctor, devices, emulators, info: read
    pub, packages:
      commands:
        get, outdated: fetch
        deps: read
        run: run
        remove: edit
        add, upgrade, downgrade: install
        global, cache, token, login: system
        publish: ship
    upgrade, downgrade, channel, config: system
  examples:
    flutter pub get: fetch
    flutter build apk --release: run
    dart pub publish: ship

mix:
  operands: [task]
  bare: run
  commands:
    "test, compile, format, credo, dialyzer, release, ecto.migrations, ecto.gen.*, phx.gen.*": run
    deps.get, hex.outdated, hex.info: fetch
    deps.update, igniter.install: install
    ecto.migrate, ecto.create, ecto.setup, ecto.load, hex.publish, hex.retire, hex.owner: ship
    ecto.drop, ecto.reset, ecto.rollback: destroy
    archive.install, escript.install, local.hex, local.rebar: system
    run: { operands: [script], options: { "-e, --eval": code } }
    do, cmd, eval: unknown
  examples:
    mix test: run
    mix ecto.reset: destroy

escript, runghc, ocaml:
  operands: [script]
  options: { "-e, --eval": { value: text, effect: unknown } }

rebar3, gleam, cabal, stack, dune, zig, nimble, shards, crystal, elm:
  bare: read
  commands:
    test, check, compile, run, fmt, format, bench, eunit, ct: run
    dialyzer, runtest, spec, make, clean, haddock: run
    build: { effect: run, when: { "deploy*, publish*": ship } }
    version, env: read
    add, install, update, upgrade, fetch: install
    publish, upload, hex: ship
  examples:
    zig build test: run
    cabal upload dist/app.tar.gz: ship

ghc, hlint, ormolu, fourmolu, erlc, elixirc, ocamlformat, nim: run
luacheck, stylua, busted, solc, solhint: run

forge, hardhat:
  commands:
    build, compile, test, fmt, coverage, snapshot, clean: run
    install, update: install
    script, create, run, deploy, ignition, verify, verify-contract: ship
  examples:
    forge script Deploy --broadcast: ship

pdflatex, xelatex, lualatex, latexmk, bibtex, biber, tectonic, typst: run
