bundle, bundler:
  bare: fetch
  options:
    --path: writes
    -j, --jobs, --without, --gemfile: text
  commands:
    exec, e: { operands: [tool] }
    install, lock, outdated, audit, cache: fetch
    add, update: install
    remove, init, binstubs: edit
    list, show, info, check, platform, version, doctor: read
    config: [secret, system]
    clean: system
  examples:
    bundle install: fetch
    bundle exec rspec: run
    bundle exec rails db:drop: [run, destroy]

gem:
  bare: read
  commands:
    list, which, contents, environment, env, specification, dependency, info: read
    search, outdated: fetch
    build: run
    install, update: [install, system]
    uninstall, cleanup, sources, signin: system
    push, yank, owner: ship
  examples:
    gem push app-1.0.gem: ship

rails, rake:
  operands: task
  bare: run
  options:
    -e, --environment: { value: text, when: { "prod*, staging": ship } }
    -p, --port, -b, -f: text
    -C, --directory: folder
  when:
    "db:migrate, db:migrate:up, db:seed, db:setup, db:prepare, db:create, db:fixtures:load": ship
    "db:rollback, db:migrate:down, db:migrate:redo, db:schema:load": destroy
    "db:purge, db:truncate_all, db:seed:replant": destroy
    "credentials:*, secrets:*, encrypted:*": secret
  commands:
    generate, g, routes, server, s: run
    test, t: { effect: run, when: { "db:*": unknown } }
    runner, r, console, c, dbconsole, db: unknown
    destroy, d: destroy
    new: install
  examples:
    bin/rails test test/deploy_test.rb: run
    rails generate migration DropUsers: run
    rails runner 'User.delete_all': unknown

rspec, cucumber, rubocop, standardrb, brakeman, reek, erb_lint, erblint, srb, steep, yard, puma, rackup:
  effect: run
  examples:
    rubocop -a: run

# Capacitor is also `cap`.
cap, mina:
  effect: ship
  commands: { "sync, copy, open, run, ls, doctor": run }
