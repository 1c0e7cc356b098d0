# Word lists for judging effects and finding secrets.
# A list is either words, or `words` and `patterns` (regular expressions).
# In a word, * stands for any letters, digits or underscores, and {a,b} for a or b.

# The name of a task or a script, in lower case with spaces between its words.
tasks:
  ships:
    words: >-
      {,re,un,pre,post,auto}{deploy,publish,release} ship rollout promote upload push provision
      golive send broadcast announce prod production staging live remote
    patterns:
      - '\b(?:tf|terraform|infra|k8s|kube|cdk|pulumi|helm)\b.*\b(?:apply|up|upgrade)\b'
  destroys:
    words: destroy drop dropdb wipe nuke purge teardown truncate erase delete rollback resetdb
    patterns:
      - '\b(?:db|database|data|migrate|migrations?|schema|ecto)\b.*\b(?:reset|fresh|clean|clear|flush|load|down|refresh|replant|revert|undo)\b'
      - '\b(?:reset|flush|clear|clean)\b.*\b(?:db|database|data)\b'
      - '^(?:reset|flush)\b'
  # Such a task only tests or prepares what the rest of its name says.
  harmless:
    patterns:
      - '^(?:tests?|e2e|spec|bench)\b(?!.*\b(?:and|then|deploy|publish|prod|production|staging|live)\b)'
      - '^(?:build|compile|bundle|assemble)\b(?!.*\b(?:and|then|deploy|publish|push|upload)\b)'
      - '^(?:analy[sz]e|plot|compare|summari[sz]e|visuali[sz]e)\b(?!.*\b(?:and|then|prod|production)\b)'
      - '\bpublish (?:\w+ )*to maven local$|^publish local$'
      - '^(?:check|lint|validate|verify|typecheck|pre push)\b(?!.*\b(?:and|then)\b)'
      - '\b(?:check|lint|dry run|dryrun|release notes|status|(?:ls|list) remote)$'
  installs:
    patterns: ["(?:un|re)?install(?: (?:global|local|system|bin|cli))?"]
  changing-data: "*seed* *migrat* *backfill* db"
  # Options that point a script at production.
  live-options: --{,env=,environment=,stage=,target=}{prod,production,deploy,publish}
  # After a task runner, these are more likely a task than the program of the same name.
  also-programs: test watch open kill format install time type link sync

programs:
  shells: sh bash zsh dash ksh ash source .
  # These accept the start of a long option in place of all of it.
  abbreviating: git rm cp mv sed sort tar chmod chown grep wget
  # These take their own options even after the name of a script, up to `--`.
  reading-later-options: npm
  # Scripts in a project that are the catalogue's program of the same name.
  launchers: gradlew mvnw manage.py artisan
  # Scripts that only put a language's tools on the PATH.
  setup-scripts: >-
    .nvm/nvm.sh .cargo/env .local/bin/env profile.d/conda.sh bin/activate asdf.sh sdkman-init.sh scripts/rvm
    .{bashrc,zshrc,profile,zprofile,bash_profile}
  # These neither print nor pass on a credential that they are given.
  silent: "test [ export local declare readonly : true"
  # These run a substitution in an array index, such as a[$(x)], even if it was quoted.
  evaluating-indexes: test [ let printf read declare local typeset unset
  # A program that the catalogue lacks is taken for a wrapper if one of these comes first among its operands.
  wrapped: rm git gh ssh scp curl sudo sh bash zsh docker kubectl helm terraform aws gcloud psql npm npx pip
  # These take subcommands from plug-ins or from the project. A sandbox can contain one that is not listed.
  extensible: >-
    cargo go dotnet swift dart flutter deno zig cabal stack dune gleam rebar3 hatch poetry pdm pixi
    bazel bazelisk buck2 bundle tuist forge
  deleting: rm rmdir unlink shred truncate
  # These replace all that is in the file that they write.
  overwriting: tee sponge truncate dd sort uniq curl wget tar

# The name of an option that the catalogue does not list, in lower case with hyphens between its words.
options:
  # These reach others, or lose data, whichever program or script takes them.
  far-reaching: >-
    {,auto-,and-}{deploy,publish,upload,push,submit,broadcast} {deploy,publish,upload,push,send,post}-to{,-*}
    {,experimental-}upload-{results,report,artifacts,model,trace} pastebin share tunnel auto-merge
    {,force-}{delete,destroy,drop,purge,wipe,erase,nuke} {purge,wipe,destroy}-* accept-data-loss force-reset
    {delete,drop,reset,truncate,flush,clear}-{all,db,database,data,tables,schema,existing,remote,branch,source,volumes}
  # These let a known program change more than it otherwise would.
  widening: >-
    {,force-,allow-}overwrite overwrite-* remove-{source,source-files,files,existing} global globally system
    system-wide privileged sudo as-root no-preserve-root unsafe-perm dangerously-*{,-*,-*-*,-*-*-*}
  # These take a command, which is judged as one.
  commands: "{,*-,*-*-}{exec,cmd,command,program} config-script-shell pager editor on-{success,failure,change} {pre,post}-hook"
  # These take a path to write to.
  outputs:
    words: o junitxml junit-xml html coverprofile
    patterns:
      - "(?:.*-)?(?:out|output|dest|destination|save|export|write|report|reports|results|log|cache|coverage|dist|build|install|target|declaration|pid)(?:-?(?:dir|directory|folder|file|path|to|root|location))?"
  # These take a path to read.
  inputs:
    patterns:
      - "(?:.*-)?(?:config|conf|rc|rcfile|settings|include|input|in|from|src|source|lib|library|sysroot|toolchain|sdk|python|java|home|model|data|checkpoint|cert|ca|font|template|schema|rules|plugin|ignore|exclude|executable|browser|bin|classpath|search|reference)s?(?:-.*)?"
      # A definition for a compiler or a build, as in -DCMAKE_PREFIX_PATH.
      - dcmake-.*
  # These only sound like the above.
  misleading:
    words: drop-console drop-debugger
    patterns:
      [
        "(?:no-(?!preserve-root$)|skip-|without-|disable-|dry-|print-|show-|list-).*",
      ]
  "off": "false none no never off 0"

# What programs print, where another command uses it.
output:
  generating: date seq uuidgen nproc uname expr arch
  # These print names, ids or numbers, and never an option.
  listing: git gh ls find fd wc which lsof pgrep whoami hostname id go docker basename rg grep
  # These print the paths that they are given.
  naming-files: find fd ls echo printf git locate
  filters: head tail sort uniq cut grep jq tr awk sed xargs tee cat
  # These filters keep each line whole.
  line-filters: head tail sort uniq grep
  # Their output is meant for `eval`, and only sets up a language's tools.
  setup:
    patterns:
      - '^(?:[~/]\S*/bin/)?(?:(?:rb|py|nod|go)env init|mise (?:activate|env)|fnm env|brew shellenv|opam env|conda shell\.\w+ hook|(?:micro)?mamba shell hook)\b'
  branch:
    patterns:
      - git branch --show-current
      - git rev-parse --abbrev-ref HEAD
      - git symbolic-ref --short HEAD

# Environment variables.
variables:
  # These only say where programs and libraries are found, and a sandbox contains whatever is.
  search-paths: PATH {LD,DYLD,DYLD_FALLBACK}_LIBRARY_PATH RUSTC{,_WORKSPACE}_WRAPPER
  # A search of a shell's profile for these shows how tools are set up, and no token.
  tool-setup: >-
    PATH *_PATH *_HOME *_DIR *_ROOT GO{PATH,ROOT,BIN} EDITOR alias source eval plugins ZSH_THEME PS1
    PROMPT nvm fnm volta pyenv rbenv rvm asdf mise direnv conda mamba brew homebrew cargo rustup
    sdkman java python node bun pnpm deno go ruby dotnet flutter android cuda starship zoxide fzf
    completion* compinit init activate shims bin local
  # These decide which code a program loads, or where it connects.
  redirecting:
    words: >-
      LD_{PRELOAD,AUDIT,LIBRARY_PATH} DYLD_* BASH_ENV SHELL SHELLOPTS ZDOTDIR IFS CDPATH
      PS{0,1,2,3,4} PROMPT_COMMAND GLOBIGNORE
      GIT_{DIR,WORK_TREE,COMMON_DIR,EXEC_PATH,TEMPLATE_DIR,CONFIG*,SSH,SSH_COMMAND}
      GIT_{PROXY_COMMAND,ASKPASS,EXTERNAL_DIFF} SSH_ASKPASS PYTHON{STARTUP,HOME,INSPECT}
      PERL5{OPT,DB} RUBYOPT RUSTC{,_WORKSPACE}_WRAPPER LESS{OPEN,CLOSE} RIPGREP_CONFIG_PATH
      TAR_OPTIONS CURL_HOME WGETRC GH_HOST {HTTP,HTTPS,ALL}_PROXY {http,https,all}_proxy
      {npm_config,NPM_CONFIG}_{script_shell,SCRIPT_SHELL,registry,REGISTRY}
      {npm_config,NPM_CONFIG}_{node_options,userconfig,prefix,global} {PIP,UV}_{,EXTRA_}INDEX_URL
    patterns: [BASH_FUNC.*]
  commands: "{,GIT_,GH_,MAN}PAGER {,GIT_,GIT_SEQUENCE_,GH_}EDITOR VISUAL BROWSER"
  options: NODE_OPTIONS GOFLAGS MAKEFLAGS {,_}JAVA{,_TOOL}_OPTIONS
  # In one of the variables above, these options load code.
  loading-options: -{require,import,loader,experimental-loader,toolexec,exec,eval,javaagent,agentpath,inspect}
  # These switch off a check when they are 0 or false.
  enabling-checks: HUSKY LEFTHOOK NODE_TLS_REJECT_UNAUTHORIZED
  # These switch off a check when they have any value.
  skipping-checks: >-
    SKIP HUSKY_SKIP_HOOKS LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE SKIP_SIMPLE_GIT_HOOKS GIT_SSL_NO_VERIFY
  servers: >-
    {,*_}{DATABASE,DB,POSTGRES,POSTGRESQL,MYSQL,MONGO,MONGODB,REDIS,DOCKER}_{URL,URI,HOST}
    PGHOST PGHOSTADDR
  stages: >-
    {,RAILS_,RACK_,MIX_,APP_,DEPLOY_,FLASK_,DJANGO_,ASPNETCORE_,DOTNET_,DOTENV_}{ENV,ENVIRONMENT,STAGE}
    AWS_PROFILE SPRING_PROFILES_ACTIVE
  # These name a file of settings, which has credentials in it.
  settings: DJANGO_SETTINGS_MODULE KUBECONFIG
  live-values:
    patterns: ["(?<![a-z])(?:prod|production|live)(?![a-z])"]
  # The shell sets these to a number.
  numbers:
    words: RANDOM SECONDS UID EUID PPID BASHPID LINENO PIPESTATUS EPOCHSECONDS
    patterns: ["[$?#]"]

paths:
  # The disk is never read, so a glob is tried on these names to see whether it could reach a guarded file.
  guarded-names: >-
    .env .env.local .env.production .envrc .dev.vars .npmrc .netrc .ssh .aws .git .git-credentials
    .desk decision-desk desk.yaml id_rsa id_ed25519 master.key server.key key.pem environ
    credentials credentials.json secrets secrets.yml settings.json settings.local.json
    .zshrc .zshenv .bashrc .bash_profile
  # Where each agent keeps its settings and notes by default.
  agent-folders: ~/.claude ~/.codex ~/.gemini ~/.config/opencode
  # Where people put a second one. A transcript does not say which was in use.
  other-agent-folders:
    patterns: ['~/\.(?:claude|codex)[-_][^/]+', '~/\.config/(?:claude|codex)']
  # An agent makes its worktrees here, below the main checkout.
  nested-worktrees: .claude/worktrees
  # A database whose path has one of these words holds nothing that lasts.
  scratch-data:
    patterns: ["(?<![a-z])(?:tests?|e2e|te?mp|scratch|cache|thumbs)(?![a-z])"]
  # Writing a database whose path has one of these words makes a copy.
  copied-data: "*{backup,bak,copy,snapshot,dump}*"
  # A file of variables for a system that is in use.
  live-environments:
    patterns:
      - '(?:^|[/.])env(?:[._-][\w.-]*)?[._/-](?:prod|production|prd|staging|stage|live)(?![a-z])(?!.*(?:example|sample|template))'
      - '(?<![a-z])(?:prod|production|prd|staging|live)[./][\w.]*env$'
  # Reading one of these whole reads the desk's tokens, and those of other programs.
  token-folders: ~/.config ~/.local ~/.local/state
  # A name with one of these extensions is a file. `js` is left out, since three.js may be a folder.
  file-extensions: json lock lockb yaml yml toml md txt ts tsx jsx go py rb sh html png
  # Source code, although its folder is named like build output.
  source-folders:
    patterns:
      - ^/(?:src|lib|app)/(?:.*/)?(?:build|out|target|te?mp|dist|obj|coverage)(?:/|$)
  # Package managers install tools here, so these are safe at the front of the PATH.
  tool-folders:
    patterns:
      - ^/(?:usr|opt|bin|sbin|nix|snap|Library|Applications|home/linuxbrew)(?:/|$)
      - /(?:node_modules/\.bin|\.?venv/bin|go/bin)$
      - /\.(?:cargo|bun|deno|local|volta|dotnet|rbenv|pyenv|asdf|nvm|rvm|yarn)/(?:.*/)?(?:bin|shims|tools)$
  # A quoted word that starts with one of these is a path, and not a route such as /api/users.
  root-folders: etc usr bin var opt srv mnt home root tmp private Users Library Volumes
  # Opening one of these only shows it.
  viewed-extensions: html htm png jpg jpeg gif webp svg pdf mp4 mov wav mp3 md txt
  # Files and folders with settings, among which there may be credentials.
  settings-files: env json yaml yml toml ini conf cfg properties txt
  settings-folders: config cert certs key keys deploy infra env

# Inline code, as in `python -c`.
code:
  spawns:
    words: >-
      subprocess child_process execa pexpect Open3 ctypes importlib __import__ __builtins__
      shell_exec passthru proc_open popen* posix_spawn* pty execSync execFileSync os/exec
      {os,Kernel,Process,process}.{system,exec*,spawn*,kill*,fork,binding}
      Bun.spawn* Deno.{run,Command}*
    patterns:
      - '\bBun\.\$|\$`'
      - '(?<![.\w])(?:system|exec|eval|spawn(?:Sync)?|Function)\s?\('
      - '\b(?:qx|%x)[({/[]|%x[({[]'
      - '\bfrom os import|\bimport os as|\bgetattr\(\s*os\b'
      - \b(?:require|import)\((?!\s*["'][^"'+]*["']\s*\))
  # The words of these lists say too little about code in these languages.
  opaque-languages: lua luajit rscript julia elixir
  # This hands the variables to another program, and shows none.
  passes-variables:
    patterns:
      - '\benv\s*[=:]\s*(?:\{\s*(?:\*\*|\.\.\.)|dict\()?(?:os\.environ|process\.env)\b(?=\.copy\(\)|\s*[,)}])'
  # A path that is given straight to one of these is only read.
  reading-calls: >-
    read_{csv,json,parquet,excel,pickle,table} load load_{file,dataset,from_disk} loadtxt from_pretrained
    readFile{,Sync} readdir{,Sync} listdir glob walk exists{,Sync} imread Image.open
  # These languages can also start a program in the ways of the next list.
  shell-like-languages: perl ruby php rails
  shell-like-spawns:
    words: system exec spawn eval qx
    patterns:
      - "`"
      - \bopen\b[^;\n]{0,80}(?:["']\||\|-?["'])
  deletes:
    words: >-
      rmtree unlink* rmdir* rmSync removeSync removedirs rimraf rm_{r,rf,f} remove_{dir,entry,tree}*
      send2trash emptyDir* truncateSync RemoveAll {delete,destroy,drop}_all deleteMany dropDatabase
      {os,Deno,File,Dir,FileUtils,fs,promises}.{remove,delete,rm,truncate}
    patterns:
      - '\brm\(|\)\.delete\(\)'
      - '\b(?:drop\s+(?:table|database|schema)|delete\s+from|truncate\s+table)\b'
  connects:
    words: >-
      urllib{,2,3} urlopen httpx aiohttp smtplib ftplib paramiko boto3 axios undici XMLHttpRequest
      WebSocket LWP Faraday TCPSocket curl_init fsockopen psycopg{,2,3} pymysql pymongo open-uri push_to_hub
      requests.{get,post,put,patch,delete,request,Session} {Net,HTTP,IO}::{HTTP,SMTP,FTP,Tiny,Socket}*
    patterns:
      - '\b(?:import|from) (?:[\w, ]{0,80}, ?)?(?:requests|socket|http|redis|stripe|twilio|kubernetes|docker|google\.cloud)\b'
      - '\bfetch\s*\(|(?:curl|wget) (?:-|http)'
      - (?:require\s*\(?|import\s*\(|from )["'](?:node:)?(?:https?2?|net|tls|dgram|dns|net/http|socket|pg|mysql2?|(?:io)?redis|mongodb|mongoose|stripe|twilio|nodemailer|got|ky|node-fetch|ssh2|@(?:aws-sdk|google-cloud|azure|octokit|supabase|prisma)/[\w-]+)["']
      - '\b(?:file_get_contents|fopen|read_csv|read_json)\(\s*["'']https?:'
  listens:
    patterns:
      - '\b(?:listen|bind|run|serve|launch|\w*Server)\([^\n]{0,80}["'']0\.0\.0\.0["'']'
      - 'Server\(\(\s*["'']{2}\s*,'
  writes:
    words: >-
      {write,append,copy}File* write_{text,bytes} createWriteStream file_put_contents writeTextFile*
      {rename,symlink,chmod,cp,mkdir}{,Sync} makedirs to_csv shutil.{copy*,move} {File,IO,Bun}.write
      os.replace FileUtils
    patterns:
      - '["''](?:[wax]b?\+?|r\+|>>?)["'']\s*[,)]'
      - \bopen\b[^\n;]{0,40}["']>
  # Code with one of these words may act beyond the sandbox, or on a server, so it is asked about even there.
  risky: >-
    sudo ssh scp rm kill killall pkill curl wget nc base64 b64decode atob fromCharCode
    post put patch delete smtplib sendmail nodemailer ftplib paramiko boto3 stripe twilio
    psycopg{,2,3} pymysql pymongo redis ioredis mongodb mongoose pg mysql{,2} socket dns
  home-folder: expanduser homedir Path.home Dir.home HOME
  reads-credentials:
    words: keyring keytar dotenv_values ENV.{to_,each,inspect}*
    patterns:
      - '\b(?:process\.env|Bun\.env|os\.environ)\b(?!\s*(?:\[|\??\.(?!items|values|copy)\w))'
      - '\b(?:p|pp|puts) ENV\b(?![[.])|%ENV\b|\bgetenv\(\)|\$_ENV\b(?!\[)'
      - 'Deno\.env\.toObject|\.credentials\b'

git:
  protected-branches: >-
    main master trunk default develop development dev next staging stable prod production live
    gh-pages release release/* releases/* release-*
  # These settings neither name a program to run nor change where a push goes.
  harmless-settings:
    words: >-
      user.{name,email} diff.{renames,renamelimit,algorithm,noprefix,context} merge.{ff,conflictstyle}
      core.{autocrlf,eol,filemode,ignorecase,quotepath,whitespace,abbrev,longpaths,safecrlf}
      core.{commentchar,sparsecheckout,excludesfile,symlinks,preloadindex} http.{postbuffer,version} push.autosetupremote {commit,tag}.gpgsign
    patterns:
      - '(?:color|advice|log|status|format|grep|column|gc|pack|rerere|rebase|pull|fetch|init|blame|i18n|feature|index|maintenance)\.(?!templatedir)[\w.]+'
  # These name a program, but one that does nothing.
  harmless-values: "{core.pager,core.editor,sequence.pager,sequence.editor,pager.*}={cat,true,false,:,}"
  credential-settings: "*{token,password,secret,extraheader}*"
  # An operand of `git checkout` like this is a path, and not a branch.
  paths:
    patterns:
      - '^[.:/~]|[*?]|/$|\.(?!x$)[a-z]\w{0,7}$'
      - ^(?:src|lib|app|cmd|pkg|internal|packages|crates)(?:/|$)
      - ^(?:tests?|docs|spec)$
      - (?:^|/)(?:[A-Z]\w+file|LICENSE|README)$

# The parts of GitHub's and GitLab's APIs that only change issues, pull requests and comments.
discussions:
  collections: issues pulls merge_requests
  subresources: >-
    comments replies reviews reactions labels assignees requested_reviewers sub_issues notes
    discussions
  mutations: >-
    {add,update}*{Comment,Reply,Review,ReviewThread,Reaction} {,un}resolveReviewThread
    {create,update,close,reopen}{Issue,PullRequest,Discussion} {add,remove}{Labels,Assignees}*
    requestReviews addSubIssue markPullRequestReadyForReview convertPullRequestToDraft
    minimizeComment

# Tools that are known only by their name. tools.yaml has their verbs.
tools:
  # These count as a verb even at the end of a name: issue_read.
  trailing-verbs: get read list search describe
  # A name that ends in one of these reports on something: payment_status.
  reports: status info details history summary stats lookup search list
  # A tool whose name has only these words does just what its SQL says: execute_sql.
  sql-runners: >-
    execute exec run sql query queries statement statements transaction batch raw select read only readonly
    db database tool pg postgres postgresql mysql mariadb sqlite mssql duckdb d1 clickhouse bigquery
    snowflake redshift athena neon supabase
  # A query with one of these words is SQL.
  sql-words: >-
    select insert update delete drop alter create truncate grant revoke merge replace copy call exec
    execute do set vacuum pragma lock kill load rename attach refresh mutation

masks:
  # Words that may come before a program without changing what it does with its arguments.
  wrappers:
    words: sudo doas env nohup nice xargs time timeout command npx bunx pnpm yarn npm dlx exec
    patterns: ['\d+s?', '-\w', '--[\w-]*', '\w+=.*']
  interpreters:
    words: node perl ruby php psql mysql su
    patterns: ['python[\d.]*']
  # A person must see what these are given, as they must see a command.
  removing: rm rmdir shred unlink mv
  # Among the operands of these, `token=x` is a path or a recipient.
  taking-paths: >-
    rm rmdir mv cp ln shred unlink chmod chown truncate touch mkdir tee mail sendmail sed gsed
  # A value that starts with one of these is a command.
  commands: >-
    sudo rm rmdir mv cp dd mkfs shred chmod chown kill killall pkill reboot shutdown halt poweroff
    curl wget nc ssh scp sh bash zsh eval exec python python3 node perl git npm npx docker kubectl
    terraform systemctl drop delete truncate
  # These values are settings, even under the name of a secret.
  settings: >-
    true false yes no on off none null nil undefined {,-}{0,1} enable{,d} disable{,d} require{,d}
    enforce{,d} strict lax optional always never auto default allow deny include omit same-origin
    inherit read write read-only read-write str string bytes int number bool boolean any unknown
    anonymous public basic bearer oauth oauth2 oidc saml jwt production staging development
  # Text with one of these is a sentence, and not a password of several words.
  sentence-words: the your to is has was will please see not
  # Arguments that say which field of a page a tool types into.
  field-keys: name key element selector locator label placeholder field target id type description
  # Options of a secret store that take no value.
  store-flags:
    words: --{,secret,plaintext,path,force,silent,prod,raw,masked,protected}
    patterns: [--no-.*]
  # These mark a stored value as a secret.
  store-secret-flags: --{secret,sensitive,masked} {,--type=}SecureString
  # These name credentials, but are too common for a search to be aimed at one.
  common-words: pass auth pat cookie cookies salt pin authorization

sql:
  # Statements of SQLite, MySQL and DuckDB that only read. `PRAGMA user_version(3)` writes, so only some may take an argument.
  reading-statements:
    patterns:
      - pragma (\w+\.)?(table_x?info|table_list|index_(list|x?info)|foreign_key_(list|check)|(integrity|quick)_check)( ?\( ?([\w.]+|''|"\w+") ?\))?
      - pragma (\w+\.)?(application_id|auto_vacuum|busy_timeout|cache_size|(collation|database|function|module|pragma)_list|compile_options|encoding|foreign_keys|freelist_count|journal_mode|page_(count|size)|(data|schema|user)_version|synchronous)
      - pragma foreign_keys ?= ?(on|1|true)
      - show (full |global |session |all )?(databases|schemas|tables|table status|columns|fields|index|indexes|keys|triggers|events|variables|status|processlist|warnings|errors|engines|plugins|collation|(master|replica|slave|engine innodb) status)( (from|in) [\w."]+){0,2}( like '')?
      - show create (table|view|database|schema|trigger|procedure|function) [\w."]+
      - (describe|desc) [\w."]+
      - use [\w"]+
  # Commands of sqlite3 and psql that only read. They may hold no backticks, which psql runs, and no second command.
  reading-commands:
    patterns:
      - \.(tables|schema|fullschema|indexes|indices|databases|dbinfo|dump|show|help|headers?|mode|width|nullvalue|separator|timer|timeout|changes|echo|eqp|bail|print|quit|exit)( [^\r]*)?
      - \\(d[a-zA-Z]{0,3}|l|list|z|sf|sv|conninfo|x|a|t|q|timing|pset|echo|encoding)\+?( [^\\`\r]*)?
      - \\(c|connect) \w+
  changing-verbs: >-
    delete update insert merge drop truncate alter exec execute shutdown kill dbcc reconfigure vacuum
  session-settings: >-
    search_path timezone datestyle client_encoding client_min_messages application_name work_mem
    enable_* {statement,lock}_timeout
  credential-tables:
    patterns:
      - (^|\.)(pg_(authid|shadow|user_mappings?|subscription)|decrypted_secrets)$
      - ^mysql\.(user|global_priv)$
  # Built-in functions of PostgreSQL, SQLite, MySQL and DuckDB that change nothing.
  harmless-functions:
    words:
      # Aggregates
      - >-
        any_value approx_count_distinct arg_max arg_min array_agg avg bit_and bit_or bit_xor
        bool_and bool_or corr count count_if countif covar_pop covar_samp every group_concat list
        listagg max max_by median min min_by mode percentile_cont percentile_disc quantile
        quantile_cont regr_intercept regr_r2 regr_slope stddev stddev_pop stddev_samp string_agg sum
        total var_pop var_samp variance
      # Windows
      - >-
        cume_dist dense_rank first first_value lag last last_value lead nth_value ntile percent_rank
        rank row_number
      # Numbers
      - >-
        abs acos asin atan atan2 cbrt ceil ceiling cos degrees div exp floor gcd lcm ln log log10
        log2 mod pi pow power radians rand random round sign sin sqrt tan trunc width_bucket
      # Choices
      - >-
        if ifnull iif isnull num_nonnulls num_nulls nvl
      # Text
      - >-
        ascii bit_length btrim char char_length character_length chr concat concat_ws contains
        convert_from convert_to decode encode ends_with find_in_set format glob hex initcap instr
        lcase left len length levenshtein like_escape locate lower lpad ltrim md5 normalize
        octet_length overlay position printf quote quote_ident quote_literal quote_nullable
        regexp_count regexp_extract regexp_instr regexp_like regexp_match regexp_matches
        regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr repeat replace
        reverse right rpad rtrim sha1 sha2 sha256 similar_to_escape similarity split_part
        starts_with string_to_array string_to_table strpos substr substring substring_index to_hex
        translate trim typeof ucase unaccent unhex unicode upper
      # Search
      - >-
        bm25 highlight phraseto_tsquery plainto_tsquery setweight snippet to_tsquery to_tsvector
        ts_headline ts_rank ts_rank_cd websearch_to_tsquery
      # Time
      - >-
        age clock_timestamp curdate curtime date date_add date_bin date_diff date_format date_part
        date_sub date_trunc dateadd datediff datetime day dayname dayofweek extract from_unixtime
        hour isfinite julianday justify_days justify_hours justify_interval last_day make_date
        make_interval make_time make_timestamp make_timestamptz minute month now overlaps quarter
        second statement_timestamp str_to_date strftime strptime time time_bucket timediff
        timestampdiff timezone to_char to_date to_number to_timestamp transaction_timestamp
        unix_timestamp unixepoch utc_timestamp week year
      # Collections
      - >-
        array_append array_cat array_dims array_length array_lower array_ndims array_position
        array_positions array_prepend array_remove array_replace array_to_json array_to_string
        array_upper cardinality daterange generate_series generate_subscripts int4range int8range
        isempty numrange range row_to_json to_json to_jsonb tsrange tstzrange unnest
      # Ids
      - >-
        gen_random_uuid host uuid uuid_generate_v4 uuidv4 uuidv7
      # Places
      - >-
        st_area st_asgeojson st_astext st_contains st_distance st_dwithin st_geomfromtext
        st_intersects st_makepoint st_point st_setsrid st_transform st_within st_x st_y
      # Server
      - >-
        changes col_description current_database current_schema current_schemas current_setting
        database format_type has_column_privilege has_database_privilege has_function_privilege
        has_schema_privilege has_table_privilege inet_server_addr inet_server_port last_insert_rowid
        obj_description pg_backend_pid pg_blocking_pids pg_column_size pg_current_wal_lsn
        pg_database_size pg_encoding_to_char pg_get_constraintdef pg_get_expr
        pg_get_function_arguments pg_get_function_identity_arguments pg_get_function_result
        pg_get_functiondef pg_get_indexdef pg_get_serial_sequence pg_get_triggerdef pg_get_userbyid
        pg_get_viewdef pg_has_role pg_indexes_size pg_is_in_recovery pg_last_wal_receive_lsn
        pg_last_wal_replay_lsn pg_last_xact_replay_timestamp pg_postmaster_start_time
        pg_relation_size pg_size_pretty pg_table_is_visible pg_table_size pg_total_relation_size
        pg_typeof pg_wal_lsn_diff pragma_foreign_key_list pragma_index_info pragma_index_list
        pragma_table_info pragma_table_xinfo sqlite_version to_regclass to_regtype version
      # JSON
      - >-
        json {json,jsonb}_{agg,array,array_elements,array_elements_text,array_length}
        {json,jsonb}_{build_array,build_object,contains,each,each_text}
        {json,jsonb}_{extract,extract_path,extract_path_text,group_array,group_object}
        {json,jsonb}_{insert,keys,length,object,object_agg}
        {json,jsonb}_{object_keys,patch,path_exists,path_match,path_query}
        {json,jsonb}_{path_query_array,path_query_first,populate_record,populate_recordset,pretty}
        {json,jsonb}_{quote,remove,replace,set,strip_nulls}
        {json,jsonb}_{to_record,to_recordset,tree,type,typeof} {json,jsonb}_{unquote,valid}
