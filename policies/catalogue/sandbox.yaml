# What the sandbox opens and closes. A path starts with /, ~ or a $VARIABLE, or else is
# relative to the workspace. `{a,b}` gives several, and `*` stands for part of one name.
# One whose variable is not set is skipped.

temp: ["/{tmp,var/tmp,dev/shm}", $TMPDIR]

# Build tools' caches, under the programs that use them. One that is missing is created if its
# program is installed, since a command could not create it in the read-only home folder.
caches:
  sh: [~/.cache]
  npm: [~/.npm]
  yarn: [~/.yarn/berry]
  pnpm: ["~/.local/{share/pnpm/store,state/pnpm}"]
  bun: [~/.bun/install/cache]
  uv: [~/.local/share/uv/python]
  pipenv: [~/.local/share/virtualenvs]
  cargo: [~/.cargo]
  go: ["~/go/pkg"]
  mvn: [~/.m2]
  java: [~/.m2, ~/.gradle]
  sbt: ["~/{.sbt/boot,.ivy2}"]
  dotnet: ["~/{.nuget/packages,.dotnet,.local/share/NuGet}"]
  mix: ["~/{.hex/packages,.mix}"]
  dart: [~/.pub-cache]
  bundle: [~/.bundle/cache]
# These are writable only if they exist.
other-caches:
  - $XDG_CACHE_HOME
  - "${npm_config_cache,NPM_CONFIG_CACHE,YARN_CACHE_FOLDER,PIP_CACHE_DIR,UV_CACHE_DIR,VIRTUAL_ENV}"
  - "${CARGO_HOME,CARGO_TARGET_DIR,GOCACHE,GOMODCACHE,GRADLE_USER_HOME,CCACHE_DIR,DENO_DIR}"
  - $GOPATH/pkg
  - "~/{.ccache,.node-gyp,.pnpm-store,.composer/cache,.konan,.android,.stack,.cabal/packages}"
  - "~/{.config/go/telemetry,.local/share/gem}"
  # Yarn uses these for root.
  - /usr/local/share/{.cache/yarn,.yarn}
  - "~/Library/{Caches,pnpm/store,Developer/Xcode/DerivedData}"

# Files that say what runs later, outside the sandbox. They stay read-only until a person says yes.
guarded:
  - "{.claude,.codex,.gemini,.opencode,.cursor,.agents/skills,.mcp.json}"
  - "{.husky,.githooks,.envrc,.vscode/tasks.json}"
  - "{~/.cargo,$CARGO_HOME}/{bin,env,config,config.toml}"
  - "{~/.gradle,$GRADLE_USER_HOME}/{init.d,init.gradle,init.gradle.kts,gradle.properties}"
  - "~/{.m2/settings.xml,.m2/extensions.xml,.dotnet/tools,.dotnet/dotnet,.mix/escripts,.pub-cache/bin}"
  - "{~/.cache,$XDG_CACHE_HOME}/{opencode*,claude*,p10k*,gitstatus*,nvim*,oh-my-posh*,zsh*}"
  # These matter only if the home folder is the workspace.
  - "~/{.bashrc,.bash_profile,.bash_login,.profile,.zshrc,.zshenv,.zprofile,.zlogin,.gitconfig}"
  - "~/{.config,.local/bin,bin,.ssh,Library/LaunchAgents}"

# Files that can switch the hook off, or point `desk` at another desk. A yes does not open them.
gate:
  - "{.claude/settings.json,.claude/settings.local.json,.gemini/settings.json}"
  - "{.codex/hooks.json,.codex/config.toml,.codex/rules}"
  - "{.opencode/plugin,.opencode/plugins,opencode.json,opencode.jsonc}"
  - "{desk.yaml,desk.env,.desk}"
  - "{~/.claude,$CLAUDE_CONFIG_DIR}/settings.json"
  - "{~/.codex,$CODEX_HOME}/{hooks.json,config.toml,rules}"
  - "{~,$GEMINI_CLI_HOME}/.gemini/{settings.json,trustedFolders.json,policies}"
  - "{~/.config,$XDG_CONFIG_HOME}/opencode/{plugin,plugins,opencode.json,opencode.jsonc}"
  - "{~/.config,$XDG_CONFIG_HOME}/systemd/user/decision-desk*"
  - ~/Library/LaunchAgents/decision-desk*
  - "/etc/{claude-code,codex,gemini-cli}"

# The home folder is searched for the `files` of secrets.yaml. These are hidden as well.
hidden:
  - "/etc/{shadow,shadow-,gshadow,gshadow-,sudoers,ssl/private}"
  - /run/secrets
  - "${KUBECONFIG,GNUPGHOME,GH_CONFIG_DIR,CLOUDSDK_CONFIG,AZURE_CONFIG_DIR,XAUTHORITY}"
  - "${AWS_SHARED_CREDENTIALS_FILE,AWS_WEB_IDENTITY_TOKEN_FILE,GOOGLE_APPLICATION_CREDENTIALS}"
  - "{$CLAUDE_CONFIG_DIR/.credentials.json,$CODEX_HOME/auth.json,$DOCKER_CONFIG/config.json}"
  - "{~/.cargo,$CARGO_HOME}/credentials{,.toml}"
  - "{~/.config,$XDG_CONFIG_HOME}/{gh,gcloud,git/credentials}"
  - "~/{.Xauthority,.local/share/keyrings,.cache/huggingface/*token*,Library/Keychains,Library/Cookies}"
  # Sockets whose servers act for whoever connects.
  - "${SSH_AUTH_SOCK,DOCKER_HOST,CONTAINER_HOST,NVIM,CLAUDE_CODE_MESSAGING_SOCKET}"
  - "${VSCODE_IPC_HOOK_CLI,VSCODE_GIT_IPC_HANDLE}"
  - "/{run,var/run}/{docker.sock,docker,podman,containerd,crio,libvirt,screen,dbus,systemd/private}"
  - "{/run/user/$UID,$XDG_RUNTIME_DIR}/{bus,systemd,gnupg,keyring,podman,containers,docker.sock}"
  - "~/{.docker/run,.docker/desktop,.colima,.lima,.orbstack,.rd,.1password}"
  - "{/tmp,$TMUX_TMPDIR}/tmux-$UID"
  - /tmp/.X11-unix
# On Linux, any other socket that is listening at such a path is hidden too.
sockets: >-
  docker podman containerd buildkit lxd incus ssh-* S.gpg-agent* tmux* screen zellij kitty wezterm
  vscode* nvim* emacs* cc-socks

# The search of the home folder does not enter these.
unsearched: >-
  node_modules .git .cache .npm .nvm .pyenv .rbenv .rustup .asdf .sdkman .venv venv site-packages
  registry repository caches pkg target store Library .Trash Trash extensions

# Settings of build tools that may hold credentials too. A command sees them without those.
filtered: "~/{.npmrc,.yarnrc.yml,.m2/settings.xml,.gradle/gradle.properties}"

variables:
  # These point to a socket or a helper that gives credentials out.
  removed: >-
    SSH_AUTH_SOCK SSH_ASKPASS GIT_ASKPASS GPG_AGENT_INFO DBUS_SESSION_BUS_ADDRESS TMUX
    XDG_RUNTIME_DIR AWS_CONTAINER_CREDENTIALS_* ACTIONS_ID_TOKEN_REQUEST_*
  # A command line may set these for a program that runs outside the sandbox.
  passed: >-
    GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL,DATE} GIT_TERMINAL_PROMPT GIT_LFS_SKIP_SMUDGE GH_REPO
    AWS_{PROFILE,REGION,DEFAULT_REGION} NO_COLOR TZ
  # If it sets any other of these, the program stays inside, since it would mean something else without.
  configuring: "{GIT,GH,GITHUB,GLAB,GITLAB,AWS,CLOUDSDK,AZURE,DOCKER,CONTAINER}_* KUBECONFIG HOME"

# Programs that run none of the project's code, and are of no use without credentials.
# They run outside the sandbox, even in a line that also runs a script.
delegated:
  programs: gh glab kubectl aws gcloud az docker podman
  # These reach a remote, or write .git/config.
  git: >-
    fetch pull push clone ls-remote remote submodule lfs checkout switch branch worktree config
    sparse-checkout
  # These get no credentials, but may check out guarded files, as those above may.
  git-checkout: merge rebase stash reset restore cherry-pick revert
  # These join them if the user signs commits.
  git-signing: commit tag merge
  # With one of these words, the program would load a file that the sandbox can write.
  unless: >-
    compose buildx kustomize --kubeconfig --config --flags-file --git-dir --work-tree --reference
    --separate-git-dir --module --runtime --conmon --hooks-dir --ca-bundle --certificate-authority

# These run no code of the project, whatever they change.
plain-programs: echo printf cat tee cp mv mkdir touch rm rmdir ln chmod sed

# These need privileges that no sandbox can give.
privileged: >-
  sudo su doas pkexec mount umount crontab apt apt-get dpkg dnf yum pacman apk snap flatpak podman
  sandbox-exec

# Where a task runner keeps its tasks.
task-files:
  npm pnpm yarn bun: package.json
  make: Makefile makefile GNUmakefile
  just: justfile Justfile .justfile
  task: Taskfile.yml Taskfile.yaml
  mise: mise.toml .mise.toml
  rake: Rakefile
  deno: deno.json deno.jsonc
  composer: composer.json
  gradle gradlew: build.gradle build.gradle.kts
  mvn mvnw: pom.xml
  poe poetry pdm hatch: pyproject.toml
