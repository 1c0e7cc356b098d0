cargo:
  bare: read
  options:
    -C: folder
    -p, --package, -F, --features, --bin, --example, --test: text
    --target, --profile, --manifest-path, -j, -Z, --color: text
    --target-dir: writes
    --config: { value: text, effect: unknown }
  commands:
    build, b, check, c, test, t, bench, clippy, fmt, doc, fix, rustc, expand, package: run
    nextest, llvm-cov, tarpaulin, insta, miri, machete, udeps: run
    deny, fuzz, mutants, semver-checks: run
    tree, metadata, version, locate-project, pkgid, verify-project, help: read
    vendor: { effect: fetch, operands: writes }
    fetch, search, info, audit, outdated, generate-lockfile: fetch
    run, r:
      effect: run
      operands: [task]
      options: { "--bin, -p, --package": task }
    clean, remove, rm: edit
    new, init: { effect: edit, operands: writes }
    add, update, upgrade:
      effect: install
      options: { --dry-run: { instead: fetch } }
    install, binstall:
      effect: [install, system]
      options: { --list: { instead: read } }
    uninstall, login, logout: system
    publish:
      effect: ship
      says: Publishes a crate
      options: { --dry-run: { instead: run } }
    yank, release: ship
    owner:
      effect: ship
      options:
        {
          "--list, -l": { instead: fetch },
          "--add, -a, --remove, -r": { value: text, effect: ship },
        }
    xtask, make: { operands: [task], bare: run }
    sqlx, tauri: { commands: { "prepare, dev, build": run } }
  examples:
    cargo test -p core -- --nocapture: run
    cargo +nightly fmt: run
    cargo +nightly publish: ship
    cargo add serde: install
    cargo install ripgrep: [install, system]
    cargo xtask release: [run, ship]

rustc, rustdoc, rust-analyzer, cbindgen, trunk: run
rustfmt:
  effect: run
  operands: writes
  options: { "--edition, --config": text }
wasm-pack: { commands: { "build, test, pack": run, publish: ship } }

rustup:
  effect: system
  bare: read
  commands:
    show, which, check: read
    run: { operands: [text, command] }
    toolchain, target, component: { effect: system, commands: { list: read } }
  examples:
    rustup target list: read
    rustup default nightly: system
