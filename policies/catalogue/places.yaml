# Lists of paths. A pattern stands for the end of a path, or for its start
# if it begins with / or ~, and covers all that is below it. Case is ignored.
# The files that hold credentials are in secrets.yaml.
temp:
  - /{tmp,var/tmp,private/tmp,private/var/tmp,dev/shm}
  - /{var,private/var}/folders/*/*/T

# An agent's own folder is named by its default here, wherever its user has put it.
notes:
  - ~/.claude/{plans,todos,tasks,teams,agent-memory}
  - ~/.claude/{projects/*/memory,jobs/*/tmp,jobs/*/*.md}
  - ~/.codex/memories
  - ~/.gemini/tmp/{*,*/*}/{plans,memory}
  - ~/.local/share/opencode/plans

hooks:
  - "{.git,.hg,.husky,.githooks}"
  - "{.mcp.json,.gitconfig,.envrc,.vscode/tasks.json,.claude/hooks}"
  - .opencode/{tool,tools,package.json}

gate:
  - "{.claude/settings*.json,.claude.json,managed-settings.json}"
  - "{.codex/hooks.json,.codex/config.toml,.cursor/hooks.json,.gemini/settings.json}"
  - "{.gemini/trustedFolders.json,opencode.json,opencode.jsonc}"
  - "{.opencode,.config/opencode}/{plugin,plugins}"
  - "{desk.yaml,policies/claude-code.yaml,policies/default.yaml,decision-desk/policies}"
  - decision-desk/dist/catalogue
  - "{.desk,desk.env,.config/decision-desk,state/decision-desk}"
  # The same folders, wherever XDG_CONFIG_HOME and XDG_STATE_HOME put them.
  - decision-desk/{data,witness,.env,clone.env,claude-code,codex,gemini,opencode,launchers,processes}
  - "{systemd/user,systemd/user/*.wants,Library/LaunchAgents}/decision-desk*"

gate-keys:
  - "{.desk,desk.env,.config/decision-desk,state/decision-desk}"
  - decision-desk/{data,.env,clone.env,claude-code,codex,gemini,opencode,launchers}

# Deleting, moving or replacing one of these takes the gate's files with it.
gate-folders:
  - "{.claude,.codex,.cursor,.gemini,.opencode,.config/opencode}"

# A build or an install recreates these, so deleting them loses nothing.
rebuilt:
  - "{node_modules,bower_components,dist,dist-*,build,_build,out,target,obj,coverage,htmlcov,tmp,temp,.tmp,storybook-static,test-results,playwright-report,DerivedData,Pods,_site}"
  - .{next,nuxt,output,svelte-kit,astro,turbo,vite,angular,expo,docusaurus,parcel-cache,cache,nyc_output,gradle,build,dart_tool,eslintcache,DS_Store,coverage,zig-cache}
  - "{__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,.hypothesis,.tox,.nox,.venv,venv,*.egg-info,cmake-build-*,vendor/bundle}"
  - "{bin/Debug,bin/Release,TestResults,zig-out,.stack-work,.ipynb_checkpoints,.eggs,.kotlin,.cxx,CMakeFiles,CMakeCache.txt,.phpunit.cache}"
  - "*.{pyc,o,class,log,tmp,bak,orig,rej,out,tsbuildinfo,tgz,map,pid,aux,fls,fdb_latexmk,synctex.gz,profraw}"

# On a host, `out` may be weeks of training and `dist` a live site. Only these are safe to delete there.
rebuilt-on-hosts:
  - "{build,node_modules,__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,.ipynb_checkpoints,*.egg-info}"
  - "{nohup.out,*.pyc,*.o,*.log,*.pid,*.tmp}"

# People keep tokens in these among other settings. Showing one is a `secret` effect, but running,
# changing or committing it is not, and the sandbox does not hide it from the program that needs it.
profiles:
  - ~/.{zshrc,zshenv,zprofile,zlogin,bashrc,bash_profile,bash_login,profile,kshrc,cshrc,tcshrc}{,.*,_*,-*}
  - ~/.{exports,extra,localrc,bash_exports,bash_env,pam_environment,zsh/*.zsh,oh-my-zsh/custom/*.zsh}
  - ~/.config/{fish/config.fish,fish/conf.d,fish/fish_variables,zsh/.z*,environment.d,nushell/env.nu,powershell/*profile.ps1}
  - /etc/environment
configurations:
  - "{wp-config.php,wp-config-local.php,LocalSettings.php,configuration.php,config.inc.php,app/etc/env.php,app/etc/local.xml}"
  - "{sites/*/settings.php,settings.local.php,.env.local.php,config/parameters.yml,config/database.yml,config/*.secret.exs}"
  - "{local_settings.py,secret_settings.py,instance/config.py,key.properties,keystore.properties,signing.properties}"
  - "{appsettings.Production.json,application-prod.*,application-production.*,*.publishsettings,*.pubxml.user}"
  - "{.mcp.json,mcp.json,mcp_config.json,mcp-config.json,*mcp_settings.json,claude_desktop_config.json}"
  - "{creds,*-creds,*_creds,*.creds}.{json,yaml,yml,toml,txt}"
  - "{sftp.json,sftp-config.json,.ftpconfig,.remote-sync.json,.dbeaver/credentials-config.json,rclone.conf,.aider.conf.yml}"
  - ~/{.claude/settings*.json,.codex/config.toml,.gemini/settings.json,.config/opencode/opencode.json*}
  - ~/{.continue/config.*,.config/goose/config.yaml,.config/zed/settings.json,.openclaw/openclaw.json,.claude-code-router/config.json}
  - ~/{.kaggle,.modal.toml,.databrickscfg,.dbt/profiles.yml,.snowflake,.snowsql/config,.runpod/config.toml,.vast_api_key,.config/vastai}
  - ~/{.pip/pip.conf,.config/pip/pip.conf,.config/pypoetry/auth.toml,.nuget/NuGet/NuGet.Config,.hex/hex.config,.condarc,.bunfig.toml}
  - ~/{.pg_service.conf,.mylogin.cnf,.msmtprc,.muttrc,.authinfo,.wakatime.cfg,.config/ngrok,.ngrok2,.cloudflared,.railway/config.json}
  - ~/.config/{netlify/config.json,configstore/firebase-tools.json,.wrangler/config,hcloud,argocd,helm/repositories.yaml}

# Git rarely has these, and nothing makes their data again.
databases:
  - "*.{db,db3,s3db,sqlite,sqlite3,sqlitedb,duckdb,ddb,mdb,accdb,mdf,fdb,realm,rdb,aof,dump,sql.gz}{,-wal,.wal}"
