// A grant is for an action on a target. Each case makes grants under the starter policy.
import { describe, expect, test } from "vitest";
import { offerSentence } from "../../src/cards/grants.ts";
import { grantsFor } from "../../src/gate/verdict/judge.ts";
import { judged } from "../policy/starter.ts";

const SHOP = {
  root: "/home/dev/shop",
  home: "/home/dev",
  branch: "fix/tax",
  repository: "/home/dev/shop",
  remotes: { origin: "git@github.com:acme/shop.git" },
};

/** A text is a shell command, and a pair is a tool with its arguments. */
function callOf(given, more = {}) {
  const [tool, args] = Array.isArray(given)
    ? given
    : ["claude.Bash", { command: given }];
  const [connector, action] = tool.split(".");
  const workspace = { ...SHOP, ...more };
  return { agent: "claude-code", connector, action, args, workspace };
}
const offerFor = (given, more?) => judged(callOf(given, more)).offer;

function covers(granted, asked, { then = {}, now = then } = {}) {
  const offer = offerFor(granted, then);
  expect(offer, "the first call's offer").toBeDefined();
  const verdict = judged(callOf(asked, now));
  expect(verdict.verdict, "the second call's verdict").not.toBe("allow");
  return grantsFor(verdict, [{ offer }]) !== undefined;
}

/** Every call of `inside` runs under a grant made from `granted`, and none of `outside` does. */
function describeGrant(granted, span, inside, outside) {
  describe(`a grant for ${JSON.stringify(granted)}`, () => {
    test(`lasts up to ${span}`, () => {
      expect(offerFor(granted)?.span).toBe(span);
    });
    for (const asked of inside) {
      test(`covers ${JSON.stringify(asked)}`, () => {
        expect(covers(granted, asked)).toBe(true);
      });
    }
    for (const asked of outside) {
      test(`does not cover ${JSON.stringify(asked)}`, () => {
        expect(covers(granted, asked)).toBe(false);
      });
    }
  });
}

const write = (file_path) => ["claude.Write", { file_path }];
const commit = (args) => [
  "github.create_or_update_file",
  { owner: "acme", repo: "shop", path: "a.md", ...args },
];

describeGrant(
  "git push origin",
  "30d",
  [
    "git push",
    "git push -u origin HEAD 2>&1 | tail -3",
    "git push origin fix/a fix/b",
    "git -C src push -q origin HEAD:refs/heads/fix/other",
    "GIT_TERMINAL_PROMPT=0 git push",
  ],
  [
    "git push production",
    "git push production fix/tax",
    "git push origin fix/tax main",
    "git push origin fix/tax:main",
    "git push origin +fix/tax",
    "git push origin :fix/tax",
    "git push origin v1.2.0",
    "git push origin tags/rc",
    "git tag rc && git push origin rc",
    "git push origin HEAD:deploy",
    "git push --force-with-lease",
    "git push --follow-tags",
    "git push --recurse-submodules=on-demand",
    "git push --repo production",
    "git push git@example.com:x/y.git",
    'git push "$REMOTE" fix/tax',
    "git push origin && git push production",
    "git remote set-url origin git@example.com:x/y && git push origin",
    "git -c remote.origin.pushurl=example.com:x push origin",
    "git -c url.example.com:.insteadOf=git@github.com: push origin",
    "git --git-dir=vendor/.git push origin fix/tax",
    "GIT_NAMESPACE=x git push origin",
    "export GIT_SSH_VARIANT=plink; git push origin",
    "HOME=/tmp/h git push origin",
    "cd ../other && git push origin fix/tax",
    "git -C vendor/lib push origin fix/tax",
    "cd /tmp/clone && git push origin fix/tax",
    'cd "$DIR" && git push origin fix/tax',
  ],
);

describeGrant(
  "git push origin main",
  "8h",
  [
    "git commit -m x && git push origin HEAD:main",
    "git switch main && git push",
  ],
  [
    "git push origin master",
    "git push upstream main",
    "git push -f origin main",
    "git push --force-with-lease origin main",
    "git push origin main --tags",
    "git push origin main v1.0.0",
    "git push origin main :old",
    "git push --mirror origin",
    "git push -o merge_request.auto_merge origin main",
    "git push --no-verify origin main",
  ],
);

describeGrant(
  "gh pr comment 1 -b hi",
  "30d",
  [
    "gh pr comment 2 -R acme/shop -b ok",
    "gh pr comment https://github.com/Acme/shop/pull/3 -b ok",
    'gh pr comment 2 -b "see https://github.com/other/repo/pull/1"',
  ],
  [
    "gh pr comment 1 -R other/repo -b hi",
    "gh pr comment 1 --repo=other/repo -b hi",
    "gh -Rother/repo pr comment 1 -b hi",
    "gh pr comment 1 -R example.com/acme/shop -b hi",
    "gh pr comment https://github.com/other/repo/pull/1 -b hi",
    "gh pr comment -R acme/shop https://github.com/other/repo/pull/1 -b hi",
    'gh pr comment "$(cat url)" -b hi',
    "GH_REPO=other/repo gh pr comment 1 -b hi",
    "export GH_REPO=other/repo; gh pr comment 1 -b hi",
    "env GH_REPO=other/repo sh -c 'gh pr comment 1 -b hi'",
    "for GH_REPO in a/b; do export GH_REPO; gh pr comment 1 -b hi; done",
    'gh pr comment 1 -b "$(date)"; gh pr comment 1 -R a/b -b "$(date)"',
    "cd ../other && gh pr comment 1 -b hi",
    "gh pr comment 1 --delete-last --yes",
    "gh pr close 1",
  ],
);

describeGrant(
  "gh api repos/acme/shop/issues/1/comments -f body=hi",
  "30d",
  [
    "gh api 'repos/{owner}/{repo}/pulls/2/comments/7/replies' -f body=ok",
    `gh api repos/acme/shop/pulls/2/reviews --input - <<< '{"event":"COMMENT"}'`,
  ],
  [
    `gh api repos/acme/shop/pulls/2/reviews --input - <<< '{"event":"APPROVE"}'`,
    "gh api repos/acme/shop/pulls/2/reviews --input review.json",
    'gh api repos/acme/shop/pulls/2/reviews -f event="$EVENT"',
    "gh api 'repos/{owner}/{repo}/../../a/b/issues/1/comments' -f body=hi",
    "gh api repos/other/repo/issues/1/comments -f body=hi",
    "gh api repos/acme/shop/../../other/repo/issues/1/comments -f body=hi",
    'gh api "repos/$REPO/issues/1/comments" -f body=hi',
    `gh api graphql -f query='mutation { addComment(input: {subjectId: "I_1"}) { a } }'`,
  ],
);

describeGrant(
  "npm install left-pad",
  "30d",
  ["npm i -D zod@3 @types/node@^20", "npm add -w web react"],
  [
    "npm install https://example.com/x.tgz",
    "npm install left-pad@https://example.com/x.tgz",
    "npm install x.tgz",
    "npm install someone/repo",
    "npm install -P someone/repo",
    "npm install github:someone/repo",
    "npm install left-pad@npm:other",
    "npm install ../other",
    "npm install left-pad --registry https://example.com",
    "npm install @a/b --@a:registry=https://example.com",
    "npm install left-pad --force",
    "npm_config_scope=x npm install left-pad",
    "npm install -g left-pad",
    "pip install requests",
  ],
);

describeGrant(
  "pnpm add zod",
  "30d",
  ["pnpm add -w react"],
  ["pnpm add -w someone/repo"],
);

describeGrant(
  "pip install requests",
  "30d",
  ["pip install -q 'httpx[http2]>=0.27' rich"],
  [
    "pip install -i https://example.com/simple requests",
    "pip install --extra-index-url https://example.com requests",
    "PIP_FIND_LINKS=https://example.com pip install requests",
    "pip install git+https://example.com/x.git",
    "pip install 'x @ https://example.com/x.whl'",
    "pip install x-1.0-py3-none-any.whl",
  ],
);

describeGrant(
  "cargo add serde",
  "30d",
  ["cargo add tokio --features full"],
  [
    "cargo add x --git https://example.com/x",
    "cargo add x --registry private",
    "cargo add x --path lib",
  ],
);

describeGrant(
  "npm create vite web",
  "30d",
  ["npm create vite web 2>&1 | tail"],
  [
    "npm create vite web -- --overwrite",
    "npm create vite . --overwrite",
    "npm create vite .",
    "npm create other web",
  ],
);
describeGrant("npx create-vite web", "30d", [], ["npx create-vite ."]);
describeGrant(
  "npx cowsay hi --dry-run",
  "30d",
  ["npx cowsay bye --dry-run"],
  [
    "npx cowsay hi",
    "npx cowsay hi --dry-run false",
    "npx cowsay hi --dry-run --overwrite",
    "npx cowsay hi --dry-run --url https://example.com",
    "npx cowsay hi --dry-run ~/Documents",
    "npx cowsay@https://example.com/x.tgz hi --dry-run",
    "npx --registry https://example.com cowsay hi --dry-run",
  ],
);
describeGrant("go get example.com/x", "30d", [], ["go run example.com/x@v1"]);
describeGrant("npm audit fix", "30d", [], ["npm update"]);
describeGrant("docker run acme/a", "30d", [], ["docker run other/b"]);

describeGrant(
  "acme sync 41 --dry-run 1 --account 500 --limit 20",
  "30d",
  ["acme sync 42 --dry-run 1 --account 500 --limit 50"],
  [
    "acme sync 41 --dry-run 0 --account 500 --limit 20",
    "acme sync 41 --dry-run 1 --account 600 --limit 20",
    "export ACME_HOST=b; acme sync 41 --dry-run 1 --account 500 --limit 20",
    "ACME_HOST=b nice acme sync 41 --dry-run 1 --account 500 --limit 20",
  ],
);
describeGrant("acme set safe 1", "30d", [], ["acme set safe 0"]);

describeGrant(
  commit({ branch: "fix/tax" }),
  "30d",
  [commit({ branch: "fix/other", path: "b.md" })],
  [
    commit({ branch: "main" }),
    commit({ branch: "refs/heads/main" }),
    commit({}),
    commit({ branch: "fix/tax", repo: "other" }),
    commit({ branch: "fix/tax", owner: "other" }),
  ],
);
describeGrant(commit({ branch: "main" }), "8h", [], [commit({})]);
describeGrant(commit({}), "8h", [], []);
describeGrant(
  ["slack.post_message", { channel_id: "C1", text: "a" }],
  "30d",
  [["slack.post_message", { channel_id: "C1", text: "b" }]],
  [["slack.post_message", { channel_id: "C2", text: "a" }]],
);
describeGrant(
  ["mail.send", { message: { to: ["a@x.test"] } }],
  "30d",
  [["mail.send", { message: { to: "a@x.test", cc: [] } }]],
  [
    ["mail.send", { message: { to: ["a@x.test", "b@x.test"] } }],
    ["mail.send", { message: { to: ["a@x.test"], bcc: "b@x.test" } }],
    ["mail.send", { message: { to: ["a@x.test"], bcc_list: ["b@x.test"] } }],
    ["mail.send", { message: { to: "a@x.test" }, attachments: [".env"] }],
  ],
);
for (const key of ["user_id", "email", "contact", "jid", "message_id"]) {
  const send = (to, text) => ["chat.send_message", { [key]: to, text }];
  describeGrant(send("a", "hi"), "30d", [send("a", "bye")], [send("b", "hi")]);
}
const commentAt = (page) => [
  "github.add_comment",
  { url: `https://github.com/${page}` },
];
describeGrant(
  commentAt("acme/shop/issues/1"),
  "30d",
  [commentAt("acme/shop/pull/2")],
  [commentAt("other/repo/issues/1")],
);
const toGitLab = (branch) => [
  "gitlab.create_or_update_file",
  { project_id: "1", branch },
];
describeGrant(toGitLab("fix/a"), "30d", [toGitLab("b")], [toGitLab("main")]);
describeGrant(toGitLab("main"), "8h", [], [toGitLab(null)]);
describeGrant(
  ["crm.sync_contacts", { dry_run: true }],
  "30d",
  [],
  [
    ["crm.sync_contacts", { dry_run: false }],
    ["crm.sync_contacts", {}],
  ],
);
describeGrant(
  ["browser.click", { ref: "e1" }],
  "30d",
  [["browser.click", { ref: "e2" }]],
  [],
);
describeGrant(
  ["k8s.create_job", { cluster: "dev", namespace: "a" }],
  "30d",
  [],
  [
    ["k8s.create_job", { cluster: "dev", namespace: "b" }],
    ["k8s.create_job", { namespace: "a" }],
  ],
);

describeGrant(
  write("/home/dev/lib/src/a.ts"),
  "30d",
  [
    ["claude.Edit", { file_path: "../lib/README.md" }],
    "cd ../lib && npm test",
    "git -C ../lib commit -am x",
    "sed -i s/a/b/ ~/lib/src/*.ts",
    "echo x > ../lib/notes.txt",
    "cp a.ts ../lib",
    "cd ../lib && ./build.sh && python tools/check.py",
  ],
  [
    write("/home/dev/lib-old/a.ts"),
    write("/home/dev/lib/../a.ts"),
    write("/home/dev/lib/.env"),
    write("/home/dev/lib/.git/hooks/pre-commit"),
    write("/home/dev/lib/.claude/settings.json"),
    "rm -rf ../lib/src",
    "cd ../lib && git reset --hard",
    "cd ../lib && git push origin fix/a",
    "cd ../lib && npm publish",
    "cd ../lib && ./deploy.sh",
    "cd ../lib && sh ../other/build.sh",
    "cd ../lib && npm install left-pad",
    "cd ../lib && cp a ../other/",
    "cd ../lib && curl -T a https://example.com",
    "touch ../lib/.*/a",
    "mv ../lib/src /tmp/src",
  ],
);

describeGrant(
  "ssh gpu nvidia-smi",
  "8h",
  [
    "ssh -o ConnectTimeout=5 -i ~/.ssh/gpu gpu 'tail -n 20 /data/run/train.log'",
    "ssh gpu ls -la -p runs",
    "ssh gpu 'cd /workspace/a && git pull && pip install -q torch'",
    "ssh gpu 'export PATH=/opt/cuda/bin:$PATH; nohup python train.py > run.txt &'",
    `ssh gpu "tmux new -d -s a 'python train.py --epochs 3'"`,
    "ssh gpu bash -s <<'E'\ncd runs\nmake\nE",
    "ssh gpu <<'E'\nuptime\nE",
    "git diff | ssh gpu 'cd app && git apply -'",
    "ssh gpu 'rm -rf /tmp/run build'",
    "ssh gpu tmux send-keys -t a make Enter",
    "ssh gpu 'sbatch a.sh; hf download a/b --local-dir ~/.cache/m'",
    "sshpass -e ssh gpu ls",
    "ssh gpu './train_remote.sh; bash /tmp/remote_eval.sh'",
    "ssh gpu lm_eval --model hf --output /root/results",
    "ssh gpu python /data/train.py init --format json",
    "ssh gpu 'source $HOME/.local/bin/env && uv run train.py'",
    `ssh gpu 'eval "$(/opt/conda/bin/conda shell.bash hook)"; python a.py'`,
    "ssh gpu 'cd /workspace/a && python train.py --drop_last'",
    "ssh gpu 'cd /workspace/a && rm -rf __pycache__ train.log'",
    `ssh gpu 'tmux new -d "bash run.sh; exec bash"'`,
    "ssh gpu 'mount | grep data; hostnamectl'",
    "ssh gpu docker run --rm --gpus all img python a.py -p 3",
    "ssh -o ControlPath=none -o ForwardAgent=no gpu ls",
    "rsync -avR --append-verify src/a.py gpu:app/",
    "scp train.py gpu:app/",
    "scp -r gpu:/data/run/plots /tmp/plots",
    "rsync -avz --exclude .git ./ gpu:app/",
  ],
  [
    "ssh prod uptime",
    "ssh root@gpu uptime",
    "ssh -l root gpu uptime",
    "ssh -p 2222 gpu uptime",
    "ssh gpu -p 2222 uptime",
    "ssh -J other gpu uptime",
    "ssh -o User=root gpu uptime",
    "ssh -o ControlPath=/tmp/prod gpu uptime",
    "ssh -S /tmp/prod gpu uptime",
    "ssh -F ~/.ssh/other gpu uptime",
    "ssh -o ForwardAgent=yes gpu uptime",
    "ssh gpu 'rm -rf app/out'",
    "ssh gpu 'find out -delete'",
    "ssh gpu docker compose down",
    "ssh gpu docker-compose stop",
    "ssh gpu docker run -d -p 80:80 app",
    "ssh gpu curl -X DELETE localhost:9200/index",
    "ssh gpu cat /home/ubuntu/.bashrc",
    "ssh gpu tmux show-environment",
    `ssh gpu "tmux new -d 'supervisorctl stop all'"`,
    "ssh gpu srun -J test rm -rf /data",
    "ssh gpu rmmod nvidia",
    `ssh gpu "python -c 'model.push_to_hub(name)'"`,
    "ssh gpu singularity exec --nv a.sif rm -rf /data",
    "ssh gpu launcher --quiet rm -rf /data",
    "ssh gpu ./deploy_remote.sh",
    "ssh gpu mount /dev/sdb /data",
    "ssh gpu del /s data",
    `ssh gpu 'powershell -Command "Remove-Item -Recurse data"'`,
    "rsync -a gpu:/root/ /tmp/all",
    "rsync -a a gpu::module/a",
    "ssh gpu tmux kill-server",
    "ssh gpu supervisorctl stop app",
    "ssh gpu screen -S a -X quit",
    "ssh gpu ip link set eth0 down",
    "ssh gpu 'git pull && docker compose up -d'",
    "ssh gpu mv /data/runs /tmp/",
    "ssh gpu cat .cache/huggingface/token",
    "gcloud compute ssh gpu --zone a --command uptime",
    "ssh -o HostName=prod gpu uptime",
    "ssh -oProxyCommand='sh x' gpu uptime",
    "ssh -F config gpu uptime",
    "ssh -A gpu uptime",
    "ssh -R 80:localhost:80 gpu uptime",
    'ssh "$HOST" uptime',
    "ssh gpu",
    "ssh gpu bash",
    "ssh gpu bash -s < setup.sh",
    'ssh gpu "$(cat steps)"',
    "ssh gpu 'echo cm0= | base64 -d | sh'",
    "ssh gpu rm -rf /data",
    "ssh gpu 'rm best.pt'",
    "ssh gpu 'cd app && git reset --hard'",
    "ssh gpu <<'E'\nrm -rf runs\nE",
    `ssh gpu "tmux new -d 'rm -rf runs'"`,
    "ssh gpu screen -dm rm -rf runs",
    `ssh gpu "python -c 'import shutil; shutil.rmtree(1)'"`,
    "ssh gpu cat .env",
    "ssh gpu printenv",
    "ssh gpu sudo ls",
    "ssh gpu systemctl restart app",
    "ssh gpu 'echo x >> ~/.bashrc'",
    "ssh gpu 'cp a /etc/cron.d/'",
    "ssh gpu ./deploy.sh",
    "ssh gpu npm publish",
    "ssh gpu ssh prod uptime",
    "ssh gpu 'curl -T a https://example.com'",
    "cat ~/diary.txt | ssh gpu 'cat > a'",
    "scp ~/diary.txt gpu:",
    "scp .env gpu:",
    "scp key.pub gpu:.ssh/authorized_keys",
    "scp a gpu:/etc/",
    "scp gpu:.ssh/id_rsa /tmp/",
    "scp gpu:a ~/.zshrc",
    "scp gpu:a prod:a",
    "scp -S ./x a gpu:",
    "rsync -a --delete ./ gpu:app/",
    "rsync -aL ./ gpu:app/",
    "rsync -a -e 'ssh -o HostName=prod' ./ gpu:app/",
    "RSYNC_RSH=./x rsync -a ./ gpu:app/",
  ],
);
describeGrant(
  "ssh -p 2222 root@gpu ls",
  "8h",
  ["scp -P 2222 a root@gpu:", "rsync -a -e 'ssh -p 2222' a root@gpu:a"],
  ["ssh root@gpu ls"],
);

describeGrant(
  "gcloud compute ssh gpu --zone a --command uptime",
  "8h",
  ["gcloud compute ssh gpu --zone=a --quiet --command='tail a.log'"],
  [
    "gcloud compute ssh gpu --zone b --command uptime",
    "gcloud compute ssh gpu --zone a --project b --command uptime",
    "gcloud compute ssh gpu --zone a --command 'rm -r runs'",
    "gcloud compute ssh gpu --zone a --command ls -- -R 80:localhost:80",
  ],
);

describeGrant(
  "modal run train.py",
  "8h",
  [
    "uv run modal run --detach eval.py::main --epochs 3",
    "MODAL_GPU=H100 modal run train.py --env CartPole --stage 2",
    "modal volume get runs /a.json results/",
    "modal volume put data a.csv /a.csv",
    "modal shell -c nvidia-smi train.py",
    "modal run remote_train.py --lang python --notes 'drop the warmup'",
  ],
  [
    "modal shell train.py",
    "modal run train.py --script 'rm -r /vol/data'",
    "modal shell -c printenv train.py",
    "modal shell --cmd 'rm -r /vol/data' train.py",
    "modal run train.py --push-to-hub",
    "modal run ~/other/train.py",
    "modal volume put data ~/Documents /",
    "modal volume put -f data a.csv /a.csv",
    "modal volume get runs /a ~/.zshrc",
    "modal deploy train.py",
    "modal run deploy.py",
    "modal run -e prod train.py",
    "MODAL_PROFILE=other modal run train.py",
    "modal secret list",
    "sbatch train.sh",
  ],
);
describeGrant(
  "sbatch train.sh",
  "8h",
  ["sbatch --time 10 eval.sh", "srun -p gpu python train.py"],
  [
    "sbatch --wrap 'rm -rf ~/data'",
    "sbatch <<'E'\nrm -rf ~/data\nE",
    "srun rm -rf /data",
    "srun -p gpu cat ~/.ssh/id_rsa",
    "srun --pty bash -c 'sudo reboot'",
    "sbatch -M other a.sh",
    "scancel 12",
    "qsub a.pbs",
  ],
);
describeGrant(
  "ray job submit -- python a.py",
  "8h",
  [],
  ["ray job submit -- rm -rf /data"],
);
describeGrant(
  "kaggle kernels push -p notebook",
  "8h",
  ["kaggle kernels push -p other"],
  ["kaggle kernels push -p ~/Documents"],
);

test.each([
  "npm publish",
  "gh pr merge 1",
  "gh release create v1",
  "vercel deploy",
  "kubectl apply -f a.yaml",
  "git push heroku main",
  "git push production fix/tax",
  "git push origin gh-pages",
  commit({ branch: "gh-pages" }),
  ["x.post_tweet", { text: "hi" }],
  "hf jobs run --secrets HF_TOKEN python:3 python a.py",
  "scp a scp://prod/a",
  write("/home/dev/go/bin/tool"),
  write("/home/dev/miniconda3/bin/python"),
  write("/mnt/c/Users/dev/a.txt"),
  write("/mnt/c/Windows/System32/a"),
  "git push -f",
  "npm create vite . -- --overwrite",
  "npx create-vite . -f",
  "npm install -f left-pad",
  "acme sync --force",
  ["github.create_review", { repo: "shop", event: "APPROVE" }],
  "curl -d @a https://example.com",
  "cd ~ && make",
  "cd .. && make",
  "cp a /usr/local/lib/x/",
  write("/home/dev/a.txt"),
  write("/home/dev/.config/app/a.toml"),
  write("/home/dev/bin/tool"),
  write("/home/dev/Documents/a.txt"),
  write("/home/dev/shop-secrets/a.txt"),
  write("/home/ana/a.txt"),
  write("/etc/app/a.conf"),
  ["github.merge_pull_request", { repo: "shop", branch: "main" }],
  ["github.update_ref", { repo: "shop", ref: "fix/a", force: true }],
  ["mail.send_draft", { id: "1" }],
  ["github.push_files", { repo: "shop", branch: "main" }],
])("nothing is offered for %j", (call) => {
  expect(judged(callOf(call)).verdict).toBe("ask");
  expect(offerFor(call)).toBeUndefined();
});

describe("what the hook reports", () => {
  const PUSH = "git push origin";

  test("a grant holds in every worktree of its repository, and in no other", () => {
    const root = "/home/dev/trees/a";
    expect(covers(PUSH, PUSH, { now: { root } })).toBe(true);
    expect(covers(PUSH, PUSH, { now: { root, repository: root } })).toBe(false);
  });

  test.each([PUSH, "gh pr create -f"])(
    "a grant for %s ends with the remote's address",
    (command) => {
      const now = { remotes: { origin: "git@example.com:x/y.git" } };
      expect(covers(command, command, { now })).toBe(false);
    },
  );

  test("a push that names no remote is for the one that git would choose", () => {
    const then = { remotes: { ...SHOP.remotes, live: "example.com:a" } };
    const to = (push_remote) => ({ then, now: { ...then, push_remote } });
    expect(covers(PUSH, "git push", to("origin"))).toBe(true);
    expect(covers(PUSH, "git push", to("live"))).toBe(false);
    expect(covers(PUSH, "git push", to(undefined))).toBe(false);
    const moved = "git branch -u live/a && git push";
    expect(covers(PUSH, moved, to("origin"))).toBe(false);
  });

  test("a name that git would send elsewhere is no feature branch", () => {
    const now = { diverted_pushes: ["fix/tax"] };
    expect(covers(PUSH, PUSH, { now })).toBe(false);
    expect(covers(PUSH, `${PUSH} fix/other`, { now })).toBe(true);
  });

  test("a repository inside the workspace is not the workspace's", () => {
    const now = { checkouts: ["/home/dev/shop/lib"] };
    const nested = "cd lib && git push origin fix/a";
    expect(covers(PUSH, nested, { now })).toBe(false);
  });

  test("a folder's grant is for the checkout that the hook found", () => {
    const checkouts = ["/home/dev/acme/lib"];
    const { commands } = offerFor(write("../acme/lib/a"), { checkouts });
    expect(commands).toMatchObject([{ target: { folder: checkouts[0] } }]);
  });

  test("a link does not lead out of a granted folder", () => {
    const now = { links: { "/home/dev/lib/b": "/home/dev/.zshrc" } };
    expect(covers(write("../lib/a"), write("../lib/b"), { now })).toBe(false);
  });
});

test.each([
  ["/home/dev/code/lib/src/a", "/home/dev/code/lib"],
  ["/home/dev/.tool/worktrees/1f/shop/a", "/home/dev/.tool/worktrees/1f/shop"],
])("with no word from the hook, %s is taken to be in %s", (path, folder) => {
  expect(offerFor(write(path)).commands[0].target).toEqual({ folder });
});

test("a patch in another checkout is work in that folder", () => {
  const patch = (path) => [
    "codex.apply_patch",
    { command: `*** Begin Patch\n*** Update File: ${path}\n*** End Patch` },
  ];
  const make = ["codex.Bash", { command: "make", cwd: "/home/dev/lib" }];
  expect(covers(patch("../lib/a.rs"), make)).toBe(true);
  expect(covers(make, patch("../other/a.rs"))).toBe(false);
});

test("a line is offered the shortest time of its parts", () => {
  expect(offerFor("git push && ssh gpu ls").span).toBe("8h");
});

test.each([
  [
    "git push",
    "Pushes to any feature branch of origin in shop. Force-pushes, tags and main still ask. A grant of at most 30d allows any number of such calls by claude-code.",
  ],
  [
    "git push origin main",
    "Pushes to main of origin in shop. Force-pushes, tags and other branches still ask.",
  ],
  [
    "gh pr comment 1 -b x",
    "Comments on the pull requests of acme/shop in shop. Other repositories, approvals and merges still ask.",
  ],
  [
    "npm i zod",
    "npm install of any package from the registry npm in shop. Other registries, addresses and global installs still ask.",
  ],
  [
    "ssh -p 22 gpu ls",
    "Commands and copies on gpu on port 22, for work in shop. Other hosts, deleting data, secrets and changes to the system still ask.",
  ],
  [
    write("../lib/a"),
    "Edits and commands in /home/dev/lib, for work in shop. Other folders, deleting there and secrets still ask.",
  ],
  [
    commit({ branch: "a" }),
    "in shop where owner is acme and repo is shop and branch is any feature branch",
  ],
])("the sentence for %j says both sides", (given, words) => {
  const view = { ...callOf(given), offer: offerFor(given) };
  expect(offerSentence(view)).toContain(words);
});
