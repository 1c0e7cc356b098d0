# Which paths are what. A pattern stands for the end of a path, or for its start
# if it begins with / or ~, and covers all that is below it. Case is ignored.
temp:
  - /{tmp,var/tmp,private/tmp,private/var/tmp,dev/shm}
  - /{var,private/var}/folders/*/*/T

notes:
  - ~/.claude/{plans,todos,tasks,teams,agent-memory}
  - ~/.claude/projects/*/memory

secret:
  - "{.env,.env.*,.env-*,.env_*,.envrc,*.env,.dev.vars,.dev.vars.*,.flaskenv,.secrets,.secrets.*}"
  - "{.ssh,.aws,.gnupg,.kube,.azure,.oci,.password-store,.docker/config.json}"
  - .config/{gcloud,gh,glab-cli,hub,op,rclone,doctl,sops,stripe,github-copilot}
  - "{.npmrc,.netrc,_netrc,.pypirc,.pgpass,.my.cnf,.git-credentials,.htpasswd,.vault-token,.s3cfg,.boto,.terraformrc,.sentryclirc}"
  - "{.credentials,.credentials.*,.gem/credentials,.cargo/credentials,credentials.tfrc.json,kubeconfig,*.kubeconfig}"
  - "{credentials,secret,secrets,*.secret,*.secrets,*-secrets,*_secrets,*-credentials,*_credentials}.{json,yaml,yml,toml,ini,txt,properties,xml,csv}"
  - "{service-account*,service_account*,serviceaccount*,client_secret*,*-adminsdk-*}.json"
  - "*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,keychain,keychain-db,tfvars,tfstate,tfstate.backup,secret,token}"
  - id_{rsa,dsa,ecdsa,ed25519}*
  - "{secrets,local.settings.json}"
  - ~/{.claude.json,.m2/settings.xml,.gradle/gradle.properties,.bundle/config,.yarnrc.yml,.fly,.wrangler,.*_history}
  - ~/{.*,.config/*,.local/share/*}/{auth.json,token,token.json,credentials,oauth_creds.json}
  - ~/Library/{Keychains,Cookies}
  - "{Default/Cookies,Default/Network/Cookies,Default/Login Data,cookies.sqlite,logins.json,key4.db}"
  - /etc/{shadow,gshadow,sudoers,ssl/private}
  - /proc/*/environ

not-secret:
  - "*.{example,sample,template,tmpl,tpl,dist,defaults,schema,pub,md}"
  - "*.{example,sample,template}.*"
  - "{example,sample,template}.env"
  - "*.{ts,tsx,js,jsx,mjs,cjs,go,rs,py,rb,java,kt,cs,php,ex,swift,c,h,cpp,vue}"
  - .ssh/known_hosts
  - .env/bin/*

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

# What a build or an install makes again, so that deleting it loses nothing.
rebuilt:
  - "{node_modules,bower_components,dist,dist-*,build,_build,out,target,obj,coverage,htmlcov,tmp,temp,.tmp,storybook-static,test-results,playwright-report,DerivedData,Pods,_site}"
  - .{next,nuxt,output,svelte-kit,astro,turbo,vite,angular,expo,docusaurus,parcel-cache,cache,nyc_output,gradle,build,dart_tool,eslintcache,coverage,zig-cache}
  - "{__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,.hypothesis,.tox,.nox,.venv,venv,*.egg-info,cmake-build-*,vendor/bundle}"
  - "*.{pyc,o,class,log,tmp,bak,orig,rej,out,tsbuildinfo,tgz,map}"
