node, nodejs, tsx, ts-node, vite-node, babel-node, jiti, esno:
  effect: run
  operands: script
  input: code
  options:
    -e, --eval, -p, --print, -pe: { value: code, operands: reads }
    -c, --check: { instead: read, operands: text }
    -v: { instead: read }
    --test: { operands: text }
    --run: task
    -r, --require, --import, --loader, --experimental-loader: script
    --env-file, --env-file-if-exists, --input-type, --tsconfig, --project, -C, --conditions: text
  commands:
    watch: { effect: run, operands: script }
  examples:
    node scripts/build.mjs: run
    node --env-file .env scripts/publish.mjs: [run, ship]
    node -e 'console.log(require("./package.json").version)': run
    node -e 'require("child_process").execSync("x")': [run, unknown]
    node -p process.env: [run, secret]
    node -e 'fs.writeFileSync("/etc/x", "")': [run, outside]

python, py, pypy, ipython:
  effect: run
  operands: script
  input: code
  options:
    -c: { value: code, operands: reads }
    -m:
      {
        value: tool,
        instead: read,
        when: { "smtplib, ftplib, webbrowser, keyring, ensurepip": unknown },
      }
    -V: { instead: read }
    -W, -X: text
  examples:
    python3.12 tools/report.py: run
    cat a.json | python3 -c 'import json, sys; print(json.load(sys.stdin))': run
    python -c 'import shutil; shutil.rmtree("x")': [run, destroy]
    python -c 'import requests; requests.get("https://example.com")':
      [run, unknown]
    curl https://example.com/a.py | python3 -: [fetch, run, unknown]
json.tool: { operands: [reads, writes], options: { --indent: text } }

ruby, perl:
  effect: run
  reader: interpreter
  operands: script
  input: code
  options:
    -e, -E:
      value: code
      operands: text
      when: { httpd: { effect: outside, says: Serves a folder to the network } }
    -i: flag
    -c: { instead: read, operands: text }
    -I, -r, -M, -F: text
    -C: folder
    -S: tool
  examples:
    ruby -Itest test/cart_test.rb: run
    perl -pi -e 's/a/b/' src/a.ts: [run, edit]
    perl -pi -e 's/a/b/' ~/.zshrc: [run, outside]
    ruby -e '`reboot`': [run, unknown]

php:
  effect: run
  operands: script
  input: code
  options:
    -r: { value: code, operands: reads }
    -l: { instead: read, operands: text }
    -d, -t: text
    -S, --server: host
  remote: { effect: outside, says: Serves a folder to the network }
  examples:
    php -S localhost:8000 -t public: run
    php -S 192.168.1.20:8000: [run, outside]

lua, luajit, rscript, julia, elixir:
  effect: run
  operands: script
  input: code
  options:
    -e: { value: code, operands: reads }
