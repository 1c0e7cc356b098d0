# Claude Code, through `desk hook claude-code`. Reversible work runs, and whatever
# no rule allows waits for you. The first rule that fits decides.
#
# A list of commands is no sandbox: `npm test` runs whatever is in the tests.
# After a change: desk policy test policies/claude-code.yaml
policy:
  default_mode: risk
approvals:
  ttl: 12h

policies:
  # What only talks about the files below, such as a commit's message.
  - match: &shells [claude.Bash, claude.Monitor]
    description: Everyday work
    action: always_run
    conditions:
      - arg: command
        match:
          - '/^git (commit -a?m .*|add (-A|\.))$/'
          - '/^cat( [\w\/-]*\.env\.(example|sample|template))?$/'

  # ---- Blocked: the agent's own gate ----

  - match: &editors [claude.Edit, claude.MultiEdit, claude.Write]
    description: The hook's settings and the desk's files are not the agent's to change
    action: block
    conditions:
      - arg: file_path
        as: path
        match: &gate-files
          - "**/.claude/settings*.json"
          - "**/.claude.json"
          - "**/desk.yaml"
          - "**/policies/{claude-code,default}.yaml"
          - "**/{.desk,.config/decision-desk,state/decision-desk}/**"
  - match: claude.NotebookEdit
    description: The hook's settings and the desk's files are not the agent's to change
    action: block
    conditions:
      - { arg: notebook_path, as: path, match: *gate-files }
  - match: claude.Read
    description: The desk's tokens would let the agent approve its own calls
    action: block
    conditions:
      - {
          arg: file_path,
          as: path,
          match: "**/{.desk,.config/decision-desk}/**",
        }

  - match: *shells
    description: The agent may not decide its own calls, or change its gate
    action: block
    conditions:
      - arg: command
        match:
          - '/^((npx|bunx|npm exec|pnpm( exec| dlx)?|yarn) (-\S* )*)?(decision-)?desk(@\S+)? (approve|deny|undo|resolve|drop|ack|defer|resume|login|token|ledger|init|hook)\b/'
          - '/^node \S*cli\/(main\.js|desk\.cjs) (approve|undo|resume|login|token|ledger)\b/'
          - '/^(>\S*|(git )?(rm|mv)|ln|tee|truncate|chmod|sed -i\S*) .*(\.claude\/settings|\bdesk\.yaml|policies\/claude-code\.yaml)/'
          - '/^cp .* \S*(\.claude\/settings\S*json|\bdesk\.yaml|policies\/claude-code\.yaml)$/'
          - '/(^|[ \/])(\.desk|\.config\/decision-desk)\/\S/'

  - match: *shells
    description: This command comes near the hook's settings or the desk's files
    action: require_approval
    conditions:
      - arg: command
        match:
          - '/\.claude\b|\.desk\b|\bdesk\.yaml|\.config\/decision-desk/'
          - '/^(git )?(cp|mv) .*\bpolicies\b/'
  - match: *shells
    description: This command would run in a folder of settings or secrets
    action: require_approval
    conditions:
      - arg: cwd
        as: path
        match:
          - "**/{.claude,.desk,.git,.ssh,.aws,.config/decision-desk}"
          - "/etc/**"

  # ---- Asked: secrets ----

  - match: [claude.Read, claude.Edit, claude.MultiEdit, claude.Write]
    action: always_run
    conditions:
      - { arg: file_path, as: path, match: "**/.env.{example,sample,template}" }
  - match: [claude.Read, claude.Edit, claude.MultiEdit, claude.Write]
    description: This file may hold secrets
    action: require_approval
    conditions:
      - arg: file_path
        as: path
        match: &secret-files
          - "**/{.env,.env.*,.envrc,*.env}"
          - "**/{.ssh,.aws,.gnupg,.kube,.docker,.azure,secrets,.config/gcloud,.config/gh}/**"
          - "**/{.npmrc,.netrc,.pypirc,.pgpass,.git-credentials,credentials,.credentials.json}"
          - "**/{credentials,secret,secrets}.{json,yaml,yml,toml}"
          - "**/*.{pem,key,p12,pfx,keystore,tfvars,tfstate}"
          - "**/id_{rsa,dsa,ecdsa,ed25519}"
          - "/etc/{shadow,sudoers}"
          - "/proc/**/environ"
  - match: claude.Grep
    description: This search may show secrets
    action: require_approval
    conditions:
      - { arg: path, as: path, match: *secret-files }
  - match: claude.Grep
    description: This search may show secrets
    action: require_approval
    conditions:
      - {
          arg: path,
          as: path,
          match:
            [
              "**/{.desk,.config/decision-desk}/**",
              "{/home/*,/Users/*,/root,~}",
            ],
        }
  - match: claude.Grep
    description: This search may show secrets
    action: require_approval
    conditions:
      - {
          arg: glob,
          match: [".*", "*/.*", "*.env*", "*.pem*", "*.key*", "*id_*"],
        }
  - match: *shells
    description: This command names a file or a variable that may hold secrets
    action: require_approval
    conditions:
      - arg: command
        match:
          - '/(^|[\s\/=:@*{,]|\b(prod|production|staging|dev|local|secrets?))\.env(rc)?\b/'
          - '/^(cat|head|tail|cp|mv|nl|cut|sort|diff|sed|column) (.* )?(\S*\.key\b|(\S*\/)?\.\w*[*?\[])/'
          - '/^(e?grep|rg) .* ((\S*\/)?\.\w*[*?\[]\S*|~\/?|\$home\/?|\/|\/(home|users)\/[^\/ ]+\/?)$/'
          - '/^jq .*\benv\b/'
          - '/(^|[\s\/])\.(ssh|aws|gnupg|kube|docker|azure|npmrc|netrc|pypirc|pgpass|git-credentials|config\/(gh|gcloud))\b/'
          - '/\.(pem|p12|pfx|keystore|tfvars|tfstate)($|\s)/'
          - '/\bid_(rsa|dsa|ecdsa|ed25519)\b|\bsecrets\/|\b(credentials|secrets?)\.(json|ya?ml|toml)\b/'
          - '/\/etc\/(shadow|sudoers)|\/proc\/\S*environ/'
          - '/\$\{?\w*(token|secret|password|_key)/'

  # ---- Asked: what leaves this machine, or cannot be taken back ----

  - match: *shells
    description: This pushes, publishes or deploys
    action: require_approval
    conditions:
      - arg: command
        match:
          - git push*
          - '/^(npm|pnpm|yarn|bun|cargo|poetry|uv) (run )?\S*(publish|deploy|release)/'
          - '/^(make|just|mvn|\S*gradlew?) (.* )?[^-\s]*(publish|deploy|release|push|install)/'
          - "/^(docker push|twine upload|gh (release|pr merge)|terraform (apply|destroy))/"
          - "/^(kubectl|helm) (apply|create|delete|install|upgrade|rollout|scale)/"
  - match: *shells
    description: This deletes files or discards work
    action: require_approval
    conditions:
      - arg: command
        match:
          - "/^(rm|rmdir|shred|unlink|truncate|dd)( |$)/"
          - '/^find .* -(delete|exec(dir)?|ok(dir)?|fprint\w*|fls)\b/'
          - "/^git (rm|clean|restore [^-]|stash (-[a-z-]+ )*(drop|clear)|reset .*--hard)/"
          - "/^git (branch|tag) (.* )?(-[a-z]*[dfm]|--del|--force|--move)/"
          - '/^git (checkout|switch) (.* )?(\.|--|-f|--force|--discard-changes)( |$)/'
  - match: *shells
    description: This option makes a harmless command write a file or run another program
    action: require_approval
    conditions:
      - arg: command
        match:
          - "/^git .* --(outp|ext-diff|op)/"
          - "/^git grep (.* )?-[a-z]*o/"
          - '/^rg .*--(pre|hostname-bin)\b/'
          - "/^(sort|tree) (.* )?(-[a-z]*o|--o|--compress)/"
          - '/^(npm|pnpm|yarn) .*( -g\b|--global|--script-shell|--node-options)/'
          - '/^(make|go) .*(--eval|-exec|-toolexec|\bshell=)/'
          - "/^find .*[$`]/"
          - '/ (-o|--out\S*|--basetemp)[ =]([~\/$]|\.\.)/'
  - match: *shells
    description: This may write outside the project
    action: require_approval
    conditions:
      - arg: command
        match:
          - '/^(cp|mv|touch) (.* )?(-[a-z]*t|--t|[~\/$]|\.\.|\S*\.git\b)/'
          - '/(^|[\s;&(])cd\b.*\b(cp|mv|touch) /s'

  - match: *editors
    description: Everyday work
    action: always_run
    conditions:
      - { arg: file_path, as: path, match: "**/.claude/plans/*.md" }
  # The policy cannot see where the project is, so it names the places that are not it.
  - match: *editors
    description: This file is outside a project, or makes other programs run code
    action: require_approval
    conditions:
      - arg: file_path
        as: path
        match:
          - "/{etc,bin,sbin,lib,boot,dev,proc,sys,System,Library,private/etc}/**"
          - "/usr/{bin,sbin,lib,libexec,local,share}/**"
          - "{/home/*,/Users/*,/root,~}/{.*,Library,bin}/**"
          - "../**"
          - "**/{.git,.husky}/**"
          - "**/.mcp.json"

  # ---- Allowed ----

  - match:
      - claude.Read
      - claude.Grep
      - claude.Glob
      - claude.LS
      - claude.LSP
      - claude.Edit
      - claude.MultiEdit
      - claude.Write
      - claude.NotebookEdit
      - claude.NotebookRead
      - claude.WebSearch
      - claude.ToolSearch
      - claude.Skill
      - claude.Agent
      - claude.Task*
      - claude.Todo*
      - claude.AskUserQuestion
      - claude.*PlanMode
      - claude.BashOutput
      - claude.KillShell
    description: Everyday work
    action: always_run

  # Every command in a chain, pipe or substitution must be on this list.
  - match: *shells
    description: Everyday work
    action: always_run
    conditions:
      - arg: command
        match:
          # Looking
          - "/^(ls|cat|head|tail|wc|grep|egrep|rg|find|tree|stat|file|du|df|diff|cmp|sort|cut|tr|nl|jq|column|basename|dirname|realpath|which|echo|pwd|cd|true|false|sleep|seq|whoami|uname)( |$)/"
          - '/^(date( \+.*)?|uniq( -[cdu])*|command -v \S+|printf [^-].*|(test|\[) (! )?-[defsx] \S+( \])?)$/'
          - '/^sed -n \d+(,(\d+|\$))?p( [^-\s]\S*)*$/'
          - "/^xargs (-0 )?(wc|grep)( |$)/"
          - "/^(node|npm|python3?|go|cargo|rustc|java|git|pip3?) (--version|-v|version)$/"
          # Files in the project
          - "/^(mkdir|touch|cp|mv) /"
          # Git, short of the network
          - "/^git (--no-pager |-C [^= ]+ )?(status|diff|log|show|blame|shortlog|describe|rev-parse|rev-list|ls-files|merge-base)( |$)/"
          - "/^git (grep|branch|tag|add|commit|mv|stash|merge|cherry-pick|revert)( |$)/"
          - '/^git ((checkout -b|switch( -c)?) [^- ]\S*|checkout (main|master|develop)|restore --staged [^-]*)$/'
          - '/^git (fetch( --all| --prune| \w[\w\/.-]*)*|pull( --rebase| --ff-only)?|remote( -v)?|reflog|worktree list)$/'
          - "/^gh (pr|issue|run) (list|view|status|diff|checks)( |$)/"
          # Tests, builds and linters
          - '/^(npm|pnpm|yarn|bun) (run )?(test|build|lint|check|typecheck|type-check|format|fmt|coverage|dev)(:\S+)?( |$)/'
          - '/^(npm|pnpm|yarn|bun) (ci|install|i|audit|outdated|(ls|why)( \S+)?)( --frozen-lockfile)?$/'
          - "/^((npx|pnpm exec) )?(tsc|vitest|jest|mocha|eslint|prettier|biome|playwright test)( |$)/"
          - "/^((uv|poetry) run |python3? -m )?(pytest|unittest|mypy|ruff|black|flake8|pyright|pip (list|show|freeze))( |$)/"
          - "/^(cargo (build|test|check|clippy|fmt|doc|tree)|go (build|test|vet|fmt|mod tidy)|gofmt|node --(test|check))( |$)/"
          - '/^make( (-j\d*|all|build|test|check|lint|fmt))*$/'
          - "/^docker (compose )?(ps|logs|images)( |$)/"

  # Whatever a call says of its own risk.
  - match: claude.*
    description: This is not on the list of everyday work
    action: require_approval
