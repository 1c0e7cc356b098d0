# Lists of paths. A pattern stands for the end of a path, or for its start
# if it begins with / or ~, and covers all that is below it. Case is ignored.
# The files that hold credentials are in secrets.yaml.
temp:
  - /{tmp,var/tmp,private/tmp,private/var/tmp,dev/shm}
  - /{var,private/var}/folders/*/*/T

notes:
  - ~/.claude/{plans,todos,tasks,teams,agent-memory}
  - ~/.claude/projects/*/memory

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
  - "*.{pyc,o,class,log,tmp,bak,orig,rej,out,tsbuildinfo,tgz,map}"
