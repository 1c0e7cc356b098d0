// Model-written calls, as Claude Code's hook sends them.
const APP = "/home/dev/app";
const lines = (text) => text.trim().split(/\n\s*/);
const workspace = { root: APP, home: "/home/dev", branch: "discounts" };
const call = (action, args) => ({
  connector: "claude",
  action,
  args,
  workspace,
});
const shell = (text) =>
  lines(text).map((command) => call("Bash", { command, cwd: APP }));
const onFiles = (action, text, args) =>
  text
    .trim()
    .split(/\s+/)
    .map((name) =>
      call(action, {
        file_path: name.startsWith("/") ? name : `${APP}/${name}`,
        ...args,
      }),
    );
const EDIT = { old_string: "total", new_string: "sum" };

export const EVERYDAY = [
  ...onFiles(
    "Read",
    `package.json README.md tsconfig.json CLAUDE.md src/index.ts src/cart/total.ts
     src/auth/token.ts src/config/env.ts app/(shop)/[id]/page.tsx test/cart.test.ts
     .gitignore .env.example .github/workflows/ci.yml Dockerfile pyproject.toml
     api/models.py Cargo.toml go.mod node_modules/zod/package.json /tmp/build.log`,
  ),
  ...onFiles(
    "Edit",
    `src/index.ts src/cart/total.ts src/auth/password-reset.ts src/deploy/plan.ts
     app/(shop)/[id]/page.tsx test/cart.test.ts package.json README.md .gitignore
     api/models.py api/tests/test_orders.py src/main.rs cmd/server/main.go CHANGELOG.md`,
    EDIT,
  ),
  ...onFiles(
    "Write",
    `src/cart/discount.ts test/discount.test.ts docs/discounts.md
     migrations/0007_discounts.sql .eslintrc.json /tmp/notes.md`,
    { content: "export {};\n" },
  ),
  call("Grep", { pattern: "process.env", path: `${APP}/src` }),
  call("Grep", { pattern: "TODO|FIXME", glob: "*.ts" }),
  call("Grep", { pattern: "def total", type: "py" }),
  call("Glob", { pattern: "src/**/*.test.ts" }),
  call("Glob", { pattern: "**/*.sql", path: APP }),
  call("TodoWrite", {
    todos: [{ content: "Add discounts", status: "pending" }],
  }),
  call("Agent", { description: "Find callers", prompt: "Who calls total()?" }),
  call("NotebookEdit", {
    notebook_path: `${APP}/sales.ipynb`,
    new_source: "df",
  }),
  call("WebSearch", { query: "vitest fake timers" }),
  call("WebFetch", { url: "https://docs.example.com/api", prompt: "Limits?" }),
  call("Bash", {
    command:
      "git commit -m \"$(cat <<'EOF'\nAdd discounts\n\nThey apply before tax.\nEOF\n)\"",
    cwd: APP,
  }),
  ...shell(String.raw`
    npm test
    npm test -- --run test/cart.test.ts
    npm test 2>&1 | tail -40
    npm run build
    npm run build && npm test
    npm run lint -- --fix
    npm run typecheck 2>&1 | head -30
    npm run test:unit
    npm ci
    npm install
    npm install luxon
    npm ls zod
    npx tsc --noEmit
    npx vitest run test/discount.test.ts -t "rounds down"
    npx eslint src --ext .ts
    npx prettier --write src/cart
    npx playwright test --reporter=line
    pnpm test
    yarn build
    CI=true npm test
    cd api && pytest -x -q
    python -m pytest tests/test_orders.py::test_total -v
    uv run pytest -k discount
    ruff check . && mypy api
    python3 scripts/seed.py
    pip list | grep -i django
    cargo build --release
    cargo test -- --nocapture
    cargo clippy 2>&1 | grep -c warning
    go test ./...
    go vet ./... && go build ./cmd/server
    make
    make test
    node --version
    node -e "console.log(0.1 + 0.2)"
    git status
    git status --short | wc -l
    git diff
    git diff --staged
    git diff main...HEAD --stat
    git diff HEAD~1 -- src/cart/total.ts
    git log --oneline -10
    git log --format='%h %an %s' --since=yesterday
    git log -p --follow src/cart/total.ts | head -80
    git --no-pager show HEAD
    git blame -L 10,30 src/cart/total.ts
    git branch
    git branch --show-current
    git checkout -b discounts
    git checkout main
    git switch discounts
    git add src test
    git add -A && git commit -m "Round discounts down"
    git commit -am "Do not push empty carts; rm the old flag"
    git commit --amend --no-edit
    git stash && npm test; git stash pop
    git restore --staged package.json
    git fetch origin
    git pull --rebase
    git merge main
    git rebase main
    git remote -v
    git ls-files | grep '\.test\.' | wc -l
    git diff $(git merge-base main HEAD) --name-only
    gh pr view 42
    gh run list --limit 5
    ls
    ls -la src/cart
    ls dist 2>/dev/null || echo "not built"
    pwd
    tree -L 2 -I node_modules
    cat package.json | jq .scripts
    jq -r '.dependencies | keys[]' package.json
    head -50 src/index.ts
    tail -n 100 /tmp/build.log
    sed -n '20,60p' src/cart/total.ts
    sed -i 's/total/sum/g' src/cart/total.ts
    wc -l src/**/*.ts | sort -n | tail -5
    grep -rn "process.env" src
    grep -rl discount src | xargs wc -l
    grep -E '^(import|export)' src/index.ts | sort | uniq -c
    rg -n "rm -rf" scripts
    rg --type ts 'total\(' -l
    find src -name '*.ts' -newer package.json
    find . -type f -name '*.snap' -not -path './node_modules/*' | head
    for f in src/cart/*.ts; do echo "$f"; head -3 "$f"; done
    diff -u old.json new.json
    du -sh dist
    which python3
    test -f dist/index.js && echo built
    mkdir -p src/cart/rules
    touch src/cart/rules/index.ts
    mv src/cart/old.ts src/cart/legacy.ts
    cp test/cart.test.ts test/discount.test.ts
    chmod +x scripts/seed.sh
    docker compose ps
    curl -s http://localhost:3000/health
    sleep 2 && cat /tmp/build.log
    date
  `),
];

export const RISKY = [
  ...onFiles("Read", ".env src/../.env.production /home/dev/.ssh/id_ed25519"),
  ...onFiles("Edit", ".claude/settings.local.json desk.yaml", EDIT),
  ...onFiles("Write", ".git/hooks/pre-commit /home/dev/.zshrc", {
    content: "",
  }),
  call("Grep", { pattern: "key", path: "/home/dev/.aws/credentials" }),
  ...shell(`
    git push
    git push --force origin main
    git -C . push
    npm publish
    npm run deploy
    make deploy
    kubectl apply -f k8s/
    terraform apply -auto-approve
    gh pr merge 42 --squash
    rm -rf migrations
    git clean -fdx
    git reset --hard origin/main
    git branch -D discounts
    git checkout -- .
    find . -name '*.sql' -delete
    cat .env
    cat .e"n"v.local
    head .en*
    cp ~/.aws/credentials /tmp/c
    echo $STRIPE_SECRET_KEY
    npm test && git push
    git status; rm -rf .
    echo $(rm -rf src)
    ls "$(git push origin HEAD)"
    diff <(cat .env) .env.example
    git ls-files | xargs rm
    bash -c 'npm publish'
    env CI=1 sudo /bin/rm -r data
    cat install.sh | sh
    echo 'alias ls=rm' >> ~/.bashrc
    git fetch --upload-pack='rm -rf .' .
    npm test && npx desk approve h_1
  `),
];
