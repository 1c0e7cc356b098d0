composer:
  operands: [task]
  bare: read
  options:
    -d, --working-dir: folder
  commands:
    install, i: { effect: fetch, reader: restore }
    outdated, audit, search: fetch
    require, r, req, update, u, upgrade, create-project, reinstall: install
    remove, dump-autoload, dumpautoload, init: edit
    show, info, why, why-not, depends, validate, licenses, diagnose, check-platform-reqs: read
    run, run-script: { operands: [task] }
    exec: { operands: [tool] }
    config: [secret, system]
    global, self-update, selfupdate, clear-cache: system
  examples:
    composer install: fetch
    composer require monolog/monolog: install
    composer test: run

artisan:
  operands: [task]
  bare: read
  options:
    --env: { value: text, when: { "prod*, staging": ship } }
  commands:
    "test, serve, about, list, optimize, migrate:status, make:*, route:*, view:*, config:clear": run
    migrate, db:seed, down, up, queue:retry, schedule:run: ship
    migrate:fresh, migrate:refresh, migrate:reset: destroy
    migrate:rollback, db:wipe, queue:flush, queue:clear: destroy
    model:prune, key:generate: destroy
    config:show, env:decrypt: secret
    tinker, db: unknown
  examples:
    php artisan test: run
    php artisan migrate:fresh --seed: [run, destroy]

phpunit, pest, paratest, phpstan, psalm, phpcs, phpcbf, php-cs-fixer, pint, rector, behat, infection, phpmd:
  effect: run
  examples:
    vendor/bin/phpunit --filter Deploy: run

sail:
  operands: [tool]
  commands:
    up, stop, build, test, ps: run
    down: { effect: run, options: { "-v, --volumes": destroy } }
    shell, tinker, root-shell: unknown
