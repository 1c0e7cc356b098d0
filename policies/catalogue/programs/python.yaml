# Python's package managers, test runners, linters and servers.

pip, pip3:
  bare: read
  options:
    -i, --index-url, --extra-index-url, -f, --find-links: &index
      value: text
      effect: install
      says: Installs from another index
    --break-system-packages, --user, --system: system
    -p, --python, --timeout, --cache-dir: text
  commands: &pip
    install:
      effect: install
      says: Installs {operands}
      bare: { instead: fetch, says: Installs the project's packages }
      options:
        -r, --requirement, -c, --constraint, -e, --editable:
          value: text
          when: { "*:*, /*, ~*, ..*": install }
        -t, --target, --prefix, --root: writes
        -U, --upgrade: install
        --report, --log, --src: writes
      harmless: >-
        -q --quiet -v --verbose --no-deps --pre --no-cache --no-cache-dir -n --no-build-isolation --no-index
        --force-reinstall --reinstall --reinstall-package= -I --ignore-installed --upgrade-strategy= --dry-run
        --no-binary= --only-binary= --prefer-binary --require-hashes --no-compile --compile --compile-bytecode
        --use-pep517 --no-use-pep517 -C= --config-settings= --platform= --python-version= --python-platform=
        --disable-pip-version-check --no-warn-script-location --no-warn-conflicts --root-user-action= --no-input
        --progress-bar= --no-progress --no-color --retries= --default-timeout= --ignore-requires-python --isolated
        --require-virtualenv --all-extras --extra= --group= --offline --refresh --link-mode= --prerelease=
        --resolution= --index-strategy= --torch-backend= --exclude-newer= --override= --strict --exact --native-tls
    sync, compile: fetch
    index, search:
      effect: fetch
      options: &asking
        -i, --index-url, --extra-index-url, --index, --default-index: url
    download, wheel: install
    uninstall: { effect: system, says: "Uninstalls {operands}" }
    list, show, freeze, check, tree, inspect, debug, help:
      { effect: read, options: *asking }
    cache: { effect: system, commands: { "dir, info, list": read } }
    config: { effect: system, commands: { "list, get, debug": secret } }
  examples:
    pip install -r requirements.txt: fetch
    pip install -e '.[dev]': fetch
    pip install -e git+https://example.com/x.git: [fetch, install]
    pip install requests: install
    pip install --user black: [install, system]
    pip list: read
    pip index versions torch --index-url https://example.com/simple: fetch

uv:
  bare: read
  options:
    --directory, --project: folder
    -p, --python, --extra, --group, --only-group, --no-group, --package, --env-file, --color: text
    --index, --default-index, -i, --index-url, --extra-index-url, -f, --find-links: *index
    -U, --upgrade: install
    -P, --upgrade-package, -w, --with, --with-editable, --with-requirements:
      value: text
      effect: install
    --system, --break-system-packages: system
  commands:
    run:
      operands: [tool]
      harmless: >-
        -m --module -s --script -q --quiet -v --verbose --frozen --locked --no-sync --offline --active --no-project
        --isolated --exact --dev --no-dev --only-dev --all-extras --no-extra= --all-groups --no-default-groups
        --all-packages --no-editable --no-env-file -n --no-cache --cache-dir= --refresh --refresh-package=
        --reinstall --reinstall-package= --no-progress --no-config --native-tls --no-sources --no-build-isolation
        --prerelease= --resolution= --index-strategy= --exclude-newer= --link-mode= --managed-python
        --no-managed-python --python-preference= --no-python-downloads --compile-bytecode --preview
      commands:
        "-": { effect: run, input: code }
    sync, lock: fetch
    add: { effect: install, says: "Installs {operands}" }
    remove, init, version, format: edit
    venv: { effect: edit, operands: writes }
    build: run
    tree, help: { effect: read, options: *asking }
    export: { effect: read, options: { "-o, --output-file": writes } }
    pip: { commands: { <<: *pip, uninstall: edit } }
    tool:
      effect: system
      commands:
        run: &uvx
          operands: [package]
          options:
            --from, -w, --with, --spec: { value: text, effect: install }
            --index, --default-index, -i, --index-url, --extra-index-url: *index
            -p, --python: text
        list, dir: read
        install, upgrade: [install, system]
    python:
      effect: system
      commands:
        list, find, dir: read
        pin: { effect: edit, options: { --global: system } }
    cache: { effect: system, commands: { "dir, size": read } }
    self: { effect: system, commands: { version: read } }
    auth: secret
    publish: &publish { effect: ship, says: Publishes a package }
  examples:
    uv sync --all-extras: fetch
    uv run pytest -x: run
    uv run --with rich pytest: [run, install]
    uv run alembic downgrade base: destroy
    cat x.py | uv run -: [run, unknown]
    uv add httpx: install
    uv publish: ship

uvx:
  <<: *uvx
  examples:
    uvx ruff check: run
    uvx cowsay: install

pipx:
  effect: [install, system]
  commands: { run: *uvx, list: read }

poetry, pdm, pipenv, rye, pixi:
  bare: read
  options:
    -C, --directory, -P, --project: folder
    -E, --extras, --with, --without, --only, -G, --group, -e, --environment: text
  commands:
    run: { operands: [tool] }
    install, sync, lock: { effect: install, bare: fetch, options: { -e: flag } }
    add, update, upgrade: install
    remove, uninstall, init, new, version, export, requirements: edit
    show, list, info, check, graph, tree, about, verify: read
    search, outdated: fetch
    build, test, lint, fmt: run
    env:
      effect: system
      commands: { "info, list, activate": read, use: edit }
    source: { effect: system, commands: { show: read } }
    config: [secret, system]
    self, global, cache: system
    publish, upload: *publish
  examples:
    poetry install --with dev: fetch
    poetry run pytest: run
    poetry publish --build: ship

hatch:
  options: { "-e, --env": text }
  commands:
    run: { operands: [tool] }
    test, fmt, build, clean, version: run
    publish: *publish

twine, flit, maturin:
  commands:
    check, build, develop: run
    upload, publish: *publish
  examples:
    twine upload dist/*: ship

conda, mamba, micromamba:
  options:
    -n, --name, -p, --prefix, -c, --channel: text
  commands:
    run: { operands: [tool] }
    list, info, activate, deactivate, shell.bash, shell.zsh: read
    search: fetch
    install, create, update, upgrade: install
    env:
      effect: install
      commands: { "list, export": read, remove: destroy }
    remove, uninstall, clean, config, init: system
  examples:
    conda run -n app pytest: run

pip-compile, pip-sync, pip-audit, safety: fetch
venv, virtualenv:
  effect: edit
  operands: writes
  options: { "-p, --python, --prompt": text }

pytest, py.test:
  effect: run
  options:
    -k, -m, -n, -p, -c, -W: text
    --basetemp: wipes
  examples:
    pytest -k deploy tests/: run

unittest, doctest, nose2, behave, hypothesis, mutmut, py_compile, compileall, timeit, pydoc: run
mypy, dmypy: { effect: run, options: { --install-types: install } }
pyright, basedpyright, ty, pyrefly, pyre, pytype, flake8, pylint, pyflakes, pycodestyle: run
pydocstyle, bandit, vulture, radon, deptry, pipdeptree, interrogate, lint-imports, codespell, djlint: run
uvicorn, gunicorn, hypercorn, daphne, sphinx-build, sphinx-autobuild, pdoc, pyinstaller: run
cython, pybabel, marimo: run

coverage, cprofile:
  effect: run
  commands:
    run:
      operands: [tool]
      options: { "--source, --omit, --include, --rcfile": text }

tox, nox:
  effect: run
  options:
    -e, -s, --session, --sessions: task
  examples:
    tox -e publish: [run, ship]

black, isort, autopep8, yapf, autoflake, pyupgrade, docformatter:
  effect: run
  operands: writes
  options:
    --check, --check-only, --diff: { operands: reads }
    --config, --settings-path, -l, --line-length, --profile: text
  examples:
    black src: [edit, run]

ruff:
  effect: run
  options:
    --config, --select, --ignore, --extend-select, --output-format, --exclude: text
  commands:
    format:
      effect: run
      operands: writes
      options: { "--check, --diff": { operands: reads } }
    check:
      { effect: run, options: { "--fix, --fix-only": { operands: writes } } }
  examples:
    ruff check .: run
    ruff format ../other: [run, outside]

mkdocs, jupyter-book, quarto, mdbook, hugo, jekyll, zola:
  effect: run
  commands: { "gh-deploy, deploy, publish": ship }
  examples:
    mkdocs gh-deploy: ship

jupyter, jupytext, papermill: run

streamlit, fastapi, gradio, chainlit:
  commands:
    run, dev: run
    deploy: ship

flask:
  operands: [task]
  options: { "-A, --app, -e, --env-file": text }
  commands:
    db:
      effect: ship
      commands:
        migrate, revision, init, history, heads, current, show, check: run
        downgrade: destroy
    shell: unknown

celery:
  options: { "-A, --app, -b, --broker": text }
  commands:
    worker, beat, inspect, status, report: run
    purge: destroy
    call, control: ship

manage.py, django-admin, django:
  operands: [task]
  options:
    --settings:
      { value: text, when: { "*.prod, *.production, *.staging": ship } }
    --pythonpath: text
  commands:
    test, check, runserver, makemigrations, showmigrations, sqlmigrate, inspectdb, makemessages: run
    compilemessages, startapp, startproject, show_urls, help: run
    migrate:
      effect: ship
      says: Migrates a database
      when: { zero: destroy }
      options: { "--plan, --check": { instead: run } }
    loaddata, createsuperuser, changepassword, clearsessions: ship
    flush, reset_db, reset_schema: { effect: destroy, says: Empties a database }
    diffsettings, print_settings: secret
    shell, shell_plus, dbshell: unknown
  examples:
    python manage.py test: run
    python manage.py migrate: [run, ship]
    ./manage.py flush --noinput: destroy
