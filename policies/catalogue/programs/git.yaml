git:
  bare: read
  reader: git-settings
  options:
    -C, --work-tree: folder
    --config-env, -c: text
    --git-dir: { value: folder }
    --namespace: text
    --exec-path: unknown
    --output: writes
    --no-verify: { effect: system, says: Skips git's hooks }
    --upload-pack, --receive-pack: { value: shell }
  harmless: >-
    -P --no-pager -p --paginate --no-optional-locks --no-replace-objects --no-lazy-fetch --no-advice --bare
    --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs -v -h
    --html-path --man-path --info-path --list-cmds
  commands:
    ? status, rev-parse, rev-list, ls-files, ls-tree, merge-base, describe, name-rev, show-ref,
      for-each-ref, check-ignore, check-attr, check-ref-format, count-objects, shortlog, cherry,
      show-branch, verify-commit, verify-tag, verify-pack, fsck, var, version, help, range-diff,
      merge-tree, patch-id, whatchanged, diff-index, diff-files, check-mailmap, stripspace
    : { effect: read, operands: text, options: { "-c, -C": flag } }
    show, diff, diff-tree, cat-file, blame, annotate:
      effect: read
      operands: text
      reader: git-show
      options:
        --stat, --name-only, --name-status, --numstat, --shortstat, --quiet, --no-patch: flag
        -c, -C: flag
        -S, -G, -L, --format, --pretty: text
    log:
      effect: read
      operands: text
      options:
        -p, --patch, -u: { operands: reads }
        -c, -C: flag
        -S, -G: { value: text, when: { "*sk_live*, akia*, ghp_*": secret } }
        --grep, --author, --format, -n: text
    grep:
      reader: search
      operands: text
      options:
        --regexp, -e: text
        --file, -f: reads
        --files-with-matches, -l, -L, --name-only, -c, --count, -q, --quiet: flag
        --hidden, --no-index, --no-exclude-standard: flag
        --ignore-case, -i: flag
        -A, -B, -C, -m: text
        -O, --open-files-in-pager: unknown
    add, stage, write-tree, commit-tree, mktree, mktag, hash-object, pack-refs, repack, rerere, sparse-checkout, merge-file, interpret-trailers:
      effect: edit
      options: { "-m, -b": text, --unpack-unreachable: unknown }
    init:
      effect: edit
      operands: writes
      options: { "-b, --initial-branch": text, --template: unknown }
    commit:
      effect: edit
      operands: text
      options:
        -m, --message, --author, --date, -c, -C, --fixup, --squash, --trailer: text
        -F, --file, -t, --template: reads
        --no-verify, -n:
          { effect: system, says: Commits without running git's hooks }
        --no-gpg-sign: { effect: system, says: Commits without signing }
        -u, -S: flag
    merge, cherry-pick, revert, am:
      effect: edit
      operands: text
      options: { "-m, --message, -X, -s": text }
    apply:
      effect: edit
      options:
        --check, --stat, --numstat: { instead: read }
        --apply: edit
        --unsafe-paths: outside
    rebase:
      effect: edit
      operands: text
      reader: git-switches
      options:
        --exec, -x: shell
        --onto, -X, -s: text
    bisect:
      effect: edit
      reader: git-switches
      commands:
        run: { effect: edit, operands: command, reader: git-switches }
        log, view, visualize: read
    mv: { reader: move, operands: text }
    rm:
      effect: edit
      operands: removes
      options:
        --cached: { operands: text }
        --dry-run, -n: { instead: read, operands: text }
        # Without --force it removes only what a commit can bring back.
        -r: { operands: writes }
        --force, -f:
          { effect: destroy, says: "Deletes {operands}, with any changes" }
    checkout:
      effect: edit
      operands: text
      reader: git-checkout
      options:
        -b, --orphan: text
        -B:
          &overwrites {
            value: text,
            effect: destroy,
            says: Overwrites a branch if it exists,
          }
        --force, -f, --discard-changes:
          &discards { effect: destroy, says: Discards uncommitted changes }
        --patch, -p, --pathspec-from-file: *discards
        --ours, --theirs: flag
        --detach, -d: flag
    switch:
      effect: edit
      operands: text
      reader: git-checkout
      options:
        -b, -c, --create, --orphan: text
        -B, -C, --force-create: *overwrites
        --force, -f, --discard-changes: *discards
        --detach, -d: flag
    restore:
      effect: destroy
      says: Discards the changes in {operands}
      reader: git-discards
      operands: text
      options:
        --staged, -S, --ours, --theirs: { instead: edit }
        --worktree, -W: destroy
        --source, -s: text
    reset:
      effect: edit
      reader: git-discards
      operands: text
      options:
        --hard, --merge: *discards
    clean:
      effect: destroy
      says: Deletes files that git does not track
      reader: git-discards
      operands: text
      options:
        --dry-run, -n: { instead: read }
        --exclude, -e: text
    stash:
      effect: edit
      operands: text
      options: { "-m, --message": text }
      commands:
        list, show: read
        push, save, pop, apply, create, store: { effect: edit, operands: text }
        branch: { effect: edit, reader: git-switches }
        drop, clear: { effect: destroy, says: Deletes stashed changes }
    branch:
      effect: edit
      bare: read
      operands: text
      reader: git-switches
      options:
        --list, -l, --show-current: { instead: read }
        --contains, --no-contains, --merged, --no-merged, --points-at:
          { instead: read }
        --sort, --format: text
        # Git refuses these where a commit would be lost.
        --delete, -d, --copy, -c, --unset-upstream: edit
        --move, -m: edit
        --edit-description: edit
        --set-upstream-to, -u: { value: text, effect: edit }
        -D:
          {
            effect: destroy,
            says: "Deletes the branch {operands}, merged or not",
          }
        -M: { effect: destroy, says: Overwrites a branch if it exists }
        -C, --force, -f:
          { effect: destroy, says: Overwrites or deletes a branch }
    tag:
      effect: edit
      bare: read
      operands: text
      options:
        --list, -l, -n, --verify, -v: { instead: read }
        --contains, --no-contains, --merged, --no-merged, --points-at:
          { instead: read }
        --sort, --format, -m, --message: text
        --delete, -d, --force, -f:
          { effect: destroy, says: Deletes or moves a tag }
    worktree:
      commands:
        list: read
        prune, lock, unlock, repair: edit
        move: { reader: move, operands: text }
        add:
          operands: [writes, text]
          options: { -b: text, -B: *overwrites }
        remove:
          operands: writes
          reader: git-worktree
          options:
            --force, -f:
              {
                effect: destroy,
                says: "Deletes the worktree {1}, with any changes",
              }
    remote:
      bare: read
      commands:
        get-url: read
        show, update, prune: fetch
        add, set-url, rename, remove, rm, set-head, set-branches:
          { effect: system, says: Changes where git pushes and fetches }
    reflog:
      effect: read
      commands:
        expire, delete, drop:
          effect: destroy
          says: Deletes git's record of lost commits
          options: { "--dry-run, -n": { instead: read } }
    notes:
      bare: read
      options: { "--ref, -m": text }
      commands:
        list, show: read
        add, append, copy, edit, merge: edit
        remove, prune: destroy
    submodule:
      bare: read
      commands:
        status, summary: read
        init, sync, absorbgitdirs: edit
        update:
          effect: [edit, fetch]
          options: { "--force, -f": *discards }
        add: { effect: install, says: "Adds the repository {1}" }
        foreach: { operands: shell }
        deinit: destroy
    lfs:
      commands:
        ls-files, status, env, version: read
        track, untrack, checkout: edit
        fetch, pull: fetch
        push: share
        install: system
    config:
      reader: git-config
      operands: text
      options:
        --get, --get-all, --get-regexp, --get-urlmatch, --list, -l: flag
        --unset, --unset-all, --remove-section, --edit, -e: flag
        --global, --system: flag
        --local, --worktree: flag
        --file, -f: reads
        --type, --default: text
    symbolic-ref:
      operands: [text, writes]
      reader: git-switches
      when: { "refs/heads/*": edit }
      options: { "--delete, -d": destroy }
    update-index:
      effect: edit
      operands: text
    format-patch:
      effect: edit
      options:
        -o, --output-directory: writes
        --stdout: { instead: read }
    archive:
      effect: read
      options: { -o: writes, --remote: url }
    bundle:
      commands:
        create: { operands: [writes, text...] }
        verify, list-heads: read
    gc:
      effect: edit
      options:
        --prune: { effect: destroy, says: Deletes commits that no branch holds }
    ls-remote:
      effect: fetch
      operands: text
      options: { --exec: shell }
      harmless: -b -h --heads --branches -t --tags --refs -q --quiet --exit-code --get-url --symref --sort=
    fetch:
      effect: fetch
      operands: text
      when: { "ext::*": unknown }
      reader: git-fetch
      options: { "--force, -f": flag, "--prune-tags, -P": unknown }
      harmless:
        - &fetching >-
          -q --quiet -v --verbose --progress --no-progress --all -a --append -p --prune --no-prune -t --tags
          -n --no-tags --depth= --deepen= --shallow-since= --shallow-exclude= --unshallow --update-shallow
          --dry-run -j= --jobs= --recurse-submodules --no-recurse-submodules --set-upstream -k --keep -4 -6
          --ipv4 --ipv6 --show-forced-updates --no-show-forced-updates --negotiation-tip=
        - >-
          --atomic -m --multiple --filter= --refetch --porcelain --prefetch --no-write-fetch-head
          --write-fetch-head --no-auto-gc --no-auto-maintenance --write-commit-graph
    pull:
      effect: [edit, fetch]
      operands: text
      when: { "ext::*": unknown }
      reader: git-fetch
      options: { "--force, -f": flag }
      harmless:
        - *fetching
        - >-
          -r --rebase --no-rebase --ff --no-ff --ff-only --autostash --no-autostash --commit --no-commit -e
          --edit --no-edit --squash --no-squash --stat --no-stat --log --no-log --signoff -s= --strategy= -X=
          --strategy-option= --allow-unrelated-histories --verify --verify-signatures -S --gpg-sign
    clone:
      effect: [edit, fetch]
      operands: [text, writes]
      when: { "ext::*": unknown }
      options:
        --config-env, --config, -c: text
        -b, --branch, --depth, -o, --origin, --filter, --reference, -j, --jobs: text
        -u: shell
        --template: { value: text, effect: unknown }
        --separate-git-dir: writes
      harmless: >-
        -q --quiet -v --verbose --progress --no-progress -n --no-checkout --bare --mirror --sparse -l --local
        --no-local --no-hardlinks -s --shared --dissociate --single-branch --no-single-branch --tags --no-tags
        --recursive --recurse-submodules --no-recurse-submodules --shallow-submodules --remote-submodules
        --also-filter-submodules --shallow-since= --shallow-exclude= --revision= --reference-if-able= -4 -6
    push:
      reader: git-push
      operands: text
      options:
        --force, -f: flag
        --force-with-lease: flag
        --delete, -d: flag
        --dry-run, -n: flag
        --tags, --follow-tags: { effect: ship, says: Pushes tags }
        --all, --branches, --mirror, --prune:
          { effect: ship, says: Pushes every branch }
        -o, --push-option:
          {
            value: text,
            when: { "*merge_when*, *auto_merge*": ship, "*skip*": system },
          }
        --repo: { value: text, effect: outside }
        --exec: shell
        --recurse-submodules:
          {
            value: text,
            when:
              {
                "on-demand, only":
                  { effect: ship, says: Pushes submodules too },
              },
          }
      harmless: >-
        -u --set-upstream -q --quiet -v --verbose --progress --no-progress --porcelain --atomic --no-atomic
        --force-if-includes --verify --signed --no-signed --thin --no-thin --no-tags --no-follow-tags
        --no-recurse-submodules --no-dry-run -4 --ipv4 -6 --ipv6
    read-tree:
      effect: edit
      options: { -u: *discards }
    update-ref, filter-branch, filter-repo, replace, prune, checkout-index:
      { effect: destroy, says: Rewrites git's history or files with no check }
    "credential, credential-*":
      { effect: secret, says: Reads git's stored credentials }
    send-email, send-pack, svn, p4: ship
    subtree:
      commands:
        add, pull: install
        merge, split: edit
        push: ship
    maintenance, daemon: system
  examples:
    git -C sub log --oneline: read
    git --no-pager diff HEAD~1 -- src: read
    git show HEAD:certs/server.key: secret
    git log -p -- .env: secret
    git check-ignore .env: read
    git add -A && git commit -m "Keep .env out": edit
    git commit -nm x: [edit, system]
    git -c core.hooksPath=/dev/null commit -m x: [edit, system]
    git -c core.pager='sh x' log: unknown
    git -C ../other commit -m x: [edit, outside]
    git checkout -b fix origin/main: edit
    git checkout -- .: [edit, destroy]
    git checkout src/a.ts: [edit, destroy]
    git switch -C main: [edit, destroy]
    git restore --staged a.ts: edit
    git restore --staged --worktree a.ts: [edit, destroy]
    git reset --soft HEAD~1: edit
    git reset --har: [edit, destroy]
    git clean -nd: read
    git branch -a --contains abc: read
    git branch -D x: [edit, destroy]
    git stash drop: destroy
    git config user.email: read
    git config alias.x '!sh': system
    git fetch origin: fetch
    git fetch --force origin fix:fix: [fetch, destroy]
    git fetch --update-head-ok origin main:main: [fetch, unknown]
    git push --frobnicate: [share, unknown]
    git clean -n --no-dry-run: destroy
    git push: share
    git push -u origin HEAD: share
    git push origin HEAD:refs/heads/main: ship
    git push origin v1.2.0: ship
    git push --force-with-lease: share
    git push --force-with-lease origin main: ship
    git push --force-with-lease --force: ship
    git push --force-with-lease origin +feature/login: ship
    git checkout main && git push: [edit, ship]
    git checkout -b fix && git push -u origin HEAD: [edit, share]
    cd ../other && git push: ship
    git frobnicate: unknown
