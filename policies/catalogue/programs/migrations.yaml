# Migration tools and ORMs. Their database is named in a setting, and may be anybody's,
# so a change to it is `ship`.

prisma:
  options:
    --schema, --config, --name, -n: text
  commands:
    generate, validate, format, version, init, studio: run
    migrate:
      commands:
        status, diff: run
        dev, deploy, resolve: &migrates
          effect: ship
          says: Migrates a database
        reset: &empties { effect: destroy, says: Empties a database }
    db:
      commands:
        pull: run
        push:
          effect: ship
          options: { "--force-reset, --accept-data-loss": destroy }
        seed, execute: ship
  examples:
    npx prisma generate: run
    npx prisma migrate deploy: ship
    npx prisma migrate reset --force: destroy
    prisma db push --accept-data-loss: [ship, destroy]

drizzle-kit:
  options: { --config: text }
  commands:
    "generate, generate:*, check, up, pull, introspect, export, studio": run
    "migrate, push, push:*": *migrates
    drop: destroy
  examples:
    drizzle-kit push: ship

knex, sequelize, sequelize-cli, typeorm, typeorm-ts-node-commonjs, typeorm-ts-node-esm, mikro-orm, kysely:
  options:
    -d, --dataSource, --knexfile, --env, --config: text
  commands:
    "*:make, *:generate, migration:create, *:status, *:list, *:show, *:pending, schema:log, init": run
    "*:rollback, *:down, *:undo*, *:revert, *:drop, *:fresh": &undoes
      effect: destroy
      says: Undoes or drops part of a database
    "migrat*, db:*, seed*, schema:*, query": *migrates
  examples:
    knex migrate:make add_users: run
    knex migrate:latest: ship
    sequelize db:migrate:undo:all: destroy

alembic, aerich:
  options:
    -c, --config, -n, --name, -x, -m: text
  commands:
    revision, history, heads, current, show, branches, check, merge, init: run
    upgrade, stamp: *migrates
    downgrade: *undoes
  examples:
    alembic revision --autogenerate -m 'drop users': run
    alembic upgrade head: ship

flyway, liquibase, dbmate, sqitch, node-pg-migrate, migrate, goose:
  effect: ship
  says: Changes a database
  when:
    clean, drop, drop-all, dropAll, down, down-to, reset, redo, undo, revert, rollback*: destroy
  commands:
    info, status, validate, history, version, new, create: run
  examples:
    flyway info: run
    goose postgres "$URL" down: [ship, destroy]

sqlx, diesel, sea-orm-cli, atlas:
  commands:
    prepare, print-schema, generate: run
    migrate, migration, schema, database, db:
      effect: ship
      commands:
        add, generate, new, info, list, status, diff, lint, hash, validate, inspect, fmt: run
        drop, reset, clean, fresh, refresh: *empties
        revert, redo, down: *undoes
    setup: *migrates
  examples:
    sqlx database drop: destroy

dbt:
  commands:
    compile, parse, ls, list, debug, test, docs, clean: run
    deps: fetch
    run, build, seed, snapshot, run-operation, retry, clone: ship

# Symfony's bin/console.
console:
  operands: [task]
  commands:
    "doctrine:*:drop, doctrine:fixtures:load, d:*:d": *empties
    "doctrine:*:status, doctrine:*:diff, doctrine:*:validate, make:*, lint:*, debug:router": run
    "doctrine:*, dbal:*, d:*": *migrates
    "secrets:*, debug:dotenv, debug:container, debug:config": secret
