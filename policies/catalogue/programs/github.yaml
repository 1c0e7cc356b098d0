gh, glab:
  bare: read
  options:
    -R, --repo, -q, --jq, --json, --template, -t, --title, -b, --body, -S, --search: text
    -F, --body-file: reads
    --hostname: { value: text, effect: unknown }
  commands:
    pr, mr:
      commands:
        list, ls, view, status, diff, checks:
          &looks { effect: read, operands: text }
        checkout, co:
          effect: [edit, fetch]
          reader: git-switches
          options: { "--force, -f": destroy }
        create, new:
          effect: share
          says: Opens a pull request
          harmless: &describing >-
            -a= --assignee= -B= --base= -H= --head= -l= --label= -m= --milestone= -p= --project= -r= --reviewer=
            -d --draft -f --fill --fill-first --fill-verbose -w --web -T= --type= --dry-run --no-maintainer-edit
            --add-assignee= --add-label= --add-project= --add-reviewer= --remove-assignee= --remove-label=
            --remove-project= --remove-reviewer= --remove-milestone --undo --reason= -c= --comment= --duplicate-of=
            --parent= --description= --source-branch= --target-branch= --remove-source-branch --squash-before-merge
            --unlabel= --ready --wip --confidential --no-editor -y --yes
        comment, note: &comments
          effect: share
          says: Comments on a pull request
          options:
            { --delete-last: { effect: destroy, says: Deletes a comment } }
          harmless: --edit-last --create-if-none -m= --message= -w --web --yes --unique
        edit, update, ready, reopen, lock, unlock:
          { effect: share, says: Changes a pull request, harmless: *describing }
        update-branch:
          effect: share
          says: Changes a pull request
          options:
            {
              --rebase:
                { effect: ship, says: Rewrites a pull request's branch },
            }
        close:
          effect: share
          says: Closes a pull request
          options:
            --delete-branch, -d:
              { effect: destroy, says: Deletes a pull request's branch }
          harmless: -c= --comment=
        review:
          effect: share
          says: Reviews a pull request
          options:
            --approve, -a: { instead: ship, says: Approves a pull request }
          harmless: -c --comment -r --request-changes
        approve: { effect: ship, says: Approves a merge request }
        merge: { effect: ship, says: "Merges pull request {1}" }
        revert: share
    issue:
      commands:
        list, ls, view, status: *looks
        create, new:
          { effect: share, says: Opens an issue, harmless: *describing }
        comment, note: { <<: *comments, says: Comments on an issue }
        edit, update, close, reopen, pin, unpin, lock, unlock:
          { effect: share, says: Changes an issue, harmless: *describing }
        develop: { effect: share, says: Makes a branch for an issue }
        transfer: ship
        delete: { effect: destroy, says: "Deletes issue {1}" }
    discussion:
      commands:
        list, ls, view: *looks
        create, comment, edit: { effect: share, says: Writes in a discussion }
    run, ci:
      commands:
        list, ls, view, watch, status, trace, get, lint: *looks
        download: &downloads
          effect: [edit, fetch]
          options: { "-D, --dir, -O, --output": writes }
        rerun, retry, run, cancel:
          { effect: ship, says: Starts or stops a run of CI }
        delete: destroy
    workflow:
      commands:
        list, ls, view: *looks
        run: { effect: ship, says: "Starts the workflow {1}" }
        enable, disable:
          { effect: ship, says: "Switches the workflow {1} on or off" }
    release:
      commands:
        list, ls, view, verify: *looks
        download: *downloads
        create, new, edit, upload:
          { effect: ship, says: "Publishes the release {1}" }
        delete, delete-asset:
          { effect: [ship, destroy], says: "Deletes from the release {1}" }
    repo:
      commands:
        list, ls, view, gitignore, license: *looks
        clone:
          effect: fetch
          operands: [text, writes]
          # Git is given what follows `--`.
          when: { "-c*, --config*, --template*, -u*, --upload-pack*": unknown }
        set-default:
          effect: system
          says: Changes which repository later commands act on
          options: { "--view, -v": { instead: read } }
        fork: share
        create, new, edit, rename, archive, unarchive, sync, deploy-key:
          { effect: ship, says: Makes or changes a repository }
        delete: { effect: [ship, destroy], says: "Deletes the repository {1}" }
    gist, snippet:
      commands:
        list, ls, view, clone: *looks
        create, new, edit:
          { effect: outside, says: Uploads a gist, operands: sends }
        delete: destroy
    label, project, milestone:
      commands:
        list, ls, view, item-list, field-list: *looks
        create, edit, clone, item-add, item-create, item-edit, item-archive: share
        delete, item-delete, field-delete: destroy
    secret, variable, ssh-key, gpg-key, cache, ruleset, org:
      commands:
        list, ls, view, get, check: *looks
        set, add:
          {
            effect: ship,
            says: Changes the repository's or the account's settings,
          }
        delete, remove: [ship, destroy]
    auth:
      commands:
        status:
          effect: read
          options:
            {
              "--show-token, -t":
                { effect: secret, says: Shows the account's token },
            }
        token, git-credential:
          { effect: secret, says: Shows the account's token }
        login, logout, refresh, switch, setup-git: system
    config, alias:
      commands:
        get: { effect: read, when: { "*token*": secret } }
        list, ls: read
        set, delete, import: system
    extension, ext:
      commands:
        list, ls, search: *looks
        install, upgrade: install
    search, status, browse, attestation: *looks
    version, help, completion: read
    api:
      effect: read
      operands: text
      reader: gh-api
      options:
        --method, -X: text
        --field, -F, --raw-field, -f: text
        --input: reads
        -H, --header: { value: text, when: { "*method-override*": unknown } }
      harmless: -p= --preview= --cache= --paginate --slurp -i --include --silent --verbose
  examples:
    gh pr view 12 --json title: read
    gh -R acme/app pr create --fill: share
    gh pr merge 12 --squash: ship
    gh pr review 12 --approve: ship
    gh auth token: secret
    gh pr comment 12 --delete-last --yes: [share, destroy]
    gh pr create --fill --frobnicate: [share, unknown]
    gh gist create notes.md: outside
    gh api repos/acme/app/pulls --paginate: read
    gh api -X GET search/issues -f q=x: read
    gh api repos/acme/app/issues/1/comments -f body=hi: share
    gh api -XPUT repos/acme/app/pulls/1/merge: ship
    "gh api graphql -f query='{ viewer { login } }'": read
    "gh api graphql -f query='mutation { resolveReviewThread(input: {}) { a } }'": share
    "gh api graphql -f query='mutation { mergePullRequest(input: {}) { a } }'": ship
    gh api graphql -F query=@q.graphql: unknown
