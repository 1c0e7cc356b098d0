# What commands and tools act on. A grant is pinned to it. In these lists `*` stands for letters,
# and `{a,b}` gives several.

# An option whose value names a target, for any program of the catalogue.
options:
  host: --host --hostname --server --url --endpoint --endpoint-url --api-url --base-url --address
  repository: --repo --repository
  registry: --registry --index --index-url --default-index --extra-index-url --find-links --source
  cluster: --context --kube-context --cluster --kubeconfig --clusters
  namespace: --namespace
  account: >-
    --profile --project --subscription --account --org --owner --team --workspace-name --region
    --app --site --env --environment --stage --as --resource-group --job-queue --database --dbname
  recipient: --to --cc --bcc --channel --recipient

# Short options mean something else to each program.
short-options:
  gh glab: { -R: repository }
  kubectl oc helm flux: { -n: namespace, -s: host }
  pip pip3 uv uvx: { -i: registry, -f: registry }
  conda mamba micromamba: { -c: registry }
  fly flyctl heroku: { -a: account }
  modal: { -e: account }
  sbatch srun: { -M: cluster, -A: account }

# Options that decide whether a command acts, or what it may overwrite. They must stay the same.
switches: >-
  --dry{,-run,run,Run,_run} --no-{dry-run,act,op} --{simulate,check,preview,plan,pretend,what-if,whatif}
  --{force,overwrite,delete,remove,purge,prune,clean,reset}{,-*} -f -y
  --{yes,confirm,apply,execute,write,fix,hard,all,admin,global,public,prod,production,live}

# After one of these, a number may differ even for a program that the catalogue lacks.
counts: -n --{limit,lines,tail,head,last,top,timeout,wait,page,per-page,offset,depth,line,id,pr,issue,number}

# Variables that can point a program elsewhere, and those among them that cannot.
variables: >-
  {GIT,GH,GITHUB,GLAB,GITLAB,SSH,RSYNC,AWS,CLOUDSDK,AZURE,DOCKER,HELM,RAY,SLURM,SBATCH,HF,KAGGLE}_*
  {npm_config,NPM_CONFIG,YARN,BUN_CONFIG,COREPACK,PIP,POETRY,CONDA,BUNDLE,COMPOSER,NUGET}_*
  UV_*{INDEX,LINKS,CONFIG}* CARGO_{REGISTR,SOURCE,HOME}* GO{PROXY,SUMDB,NOSUMDB,PRIVATE,INSECURE}
  MODAL_{PROFILE,ENVIRONMENT,TOKEN*,CONFIG*,SERVER*,OVERRIDE*} KUBECONFIG HOME XDG_CONFIG_HOME
plain-variables: >-
  GIT_{AUTHOR,COMMITTER}_* GIT_{TERMINAL_PROMPT,LFS_SKIP_SMUDGE,TRACE*} *_{PAGER,EDITOR,DEBUG}
  GH_{NO_UPDATE_NOTIFIER,PROMPT_DISABLED,FORCE_TTY} *_{CACHE,CACHE_DIR,cache}

git:
  # The options of a plain push. Any other could send more, or send it elsewhere.
  plain-push: >-
    -{u,q,v,uq,qu,uv,vu,4,6} --{set-upstream,quiet,verbose,progress,no-progress,porcelain,atomic}
    --{no-follow-tags,verify,signed,no-pager}
  leases: --force-{with-lease,if-includes}
  # A push to such a remote or branch is a deploy.
  deploying-remotes: heroku* dokku* prod production live staging deploy* azure
  deploying-branches: gh-pages pages deploy*
  # These change no text, and GitHub names their subject by an id that shows no repository.
  thread-mutations: resolveReviewThread unresolveReviewThread

packages:
  registries:
    npm: npm pnpm yarn bun
    PyPI: pip pip3 uv poetry pdm pipenv rye
    crates.io: cargo
    RubyGems: bundle bundler
    Packagist: composer
    NuGet: dotnet
    conda: conda mamba micromamba pixi
    pub.dev: dart flutter
  adds: install i in add a require r req
  updates: update up upgrade u
  # Options that do not change where a package comes from, without a value and with one.
  flags: >-
    -{D,E,O,P,S,U,d,q,v,y,W} --save{,-dev,-exact,-optional,-prod,-peer} --{dev,exact,optional,peer}
    --{quiet,silent,verbose,yes,upgrade,latest,recursive,pre,prerelease,build,workspace-root}
    --no-{save,audit,fund,progress,cache,cache-dir,deps,sync,default-features,interaction}
    --{legacy-peer-deps,ignore-scripts,package-lock-only,lockfile-only,prefer-offline}
  settings: >-
    -{w,F,p,G} --{workspace,filter,group,extra,features,package,precise,version,python,loglevel}
  # These write a new project into a folder.
  scaffolders: create init new create-* degit tiged cookiecutter copier yo

hosts:
  # Options that change neither where ssh connects, nor what runs or listens on either side.
  flags: -{4,6,C,T,a,f,n,q,t,v,x}
  settings: >-
    {Connect,Server,Client}{Timeout,AliveInterval,AliveCountMax} ConnectionAttempts BatchMode
    StrictHostKeyChecking LogLevel IdentitiesOnly TCPKeepAlive Compression RequestTTY
    {Password,Pubkey}Authentication PreferredAuthentications IdentityFile Control{Master,Persist}
    NumberOfPasswordPrompts ClearAllForwardings AddressFamily IPQoS UpdateHostKeys CheckHostIP
    {KbdInteractive,GSSAPI}Authentication {HostKey,PubkeyAccepted,Kex}Algorithms Ciphers AddKeysToAgent
  switched-off: >-
    UserKnownHostsFile=/dev/null {RemoteCommand,ControlPath}=none Forward{Agent,X11}=no
  # These are part of the target, under these names.
  pinned:
    port: --port port
    user: --login user
    through: --jump proxyjump controlpath -S
    account: --zone --project
  gcloud-flags: --{command,quiet,tunnel-through-iap,internal-ip,worker}
  # A host has no sandbox to contain a program that the catalogue lacks. So no grant covers one of
  # these there, or any such program with one of the verbs among its first words.
  administers: >-
    init telinit ip ifconfig route nft firewall-cmd *ctl {lv,vg,pv}{remove,reduce,create} mdadm
    parted zpool cryptsetup setcap chattr visudo certbot nginx
  administers-windows: >-
    del erase rd ri format diskpart taskkill reg sc schtasks netsh bcdedit icacls
    {Remove,Clear,Stop,Restart,Disable,Uninstall,Format}-* Set-{Service,ExecutionPolicy,ItemProperty}
  verbs: stop kill quit restart reload remove rm down terminate uninstall disable
  # These are everyday work here, and on a server they put something live or take it down. Each is a pattern.
  deploys:
    - docker[ -]compose (?:up|down|start|stop|restart|kill|pause|rm)
    - docker stack
    - pm2
  # On a host, these are work although they lie among the settings.
  work:
    - /{home/*,root}/{.cache,.venv,.conda,.local/share}
    - /{home/*,opt}/*{conda,forge,mamba}*/envs
    - /var/tmp
  scp-flags: -{4,6,B,C,O,p,q,r,v}
  rsync-flags: >-
    -{a,c,g,h,i,l,m,n,o,p,q,r,t,u,v,z,D,O,P,R,S,W} --{archive,checksum,compress,dry-run,human-readable,inplace}
    --{itemize-changes,links,mkpath,partial,perms,progress,prune-empty-dirs,quiet,recursive,stats}
    --{times,update,verbose,ignore-existing,size-only,no-*,exclude,include,info,timeout,bwlimit}
    --{max-size,min-size,exclude-from,include-from,files-from,filter,relative,append,append-verify}
    --{whole-file,sparse,omit-dir-times,compress-level,list-only,partial-dir}

# Commands that run a job on a compute service, and what the sandbox must let each of them use.
services:
  Modal:
    jobs: [modal run, modal shell, modal volume get, modal volume put]
    needs: [~/.modal.toml, $MODAL_TOKEN_ID, $MODAL_TOKEN_SECRET]
  Slurm: { jobs: [sbatch, srun] }
  PBS or Grid Engine: { jobs: [qsub] }
  LSF: { jobs: [bsub] }
  HTCondor: { jobs: [condor_submit] }
  SkyPilot:
    jobs: [sky exec, sky launch, sky jobs launch]
    needs: [~/.sky]
  Ray: { jobs: [ray job submit], needs: [$RAY_AUTH_TOKEN] }
  Kaggle:
    jobs: [kaggle kernels push]
    needs: [~/.kaggle, ~/.config/kaggle, $KAGGLE_KEY, $KAGGLE_API_TOKEN]
  Hugging Face:
    jobs: [hf jobs run, hf jobs uv run]
    needs: [~/.cache/huggingface/token, $HF_TOKEN]
  AWS:
    jobs:
      [
        aws batch submit-job,
        aws sagemaker create-training-job,
        aws sagemaker create-processing-job,
      ]
  Google Cloud:
    jobs: [gcloud ai custom-jobs create, gcloud batch jobs submit]
  Azure: { jobs: [az ml job create] }

# Paths are written as in places.yaml.
folders:
  # The machine's own folders, and a user's settings and programs. No grant covers a change there.
  system:
    - /{etc,usr,bin,sbin,lib,lib32,lib64,boot,dev,proc,sys,run,var,srv,snap,nix,private}
    - /{System,Library,Applications,opt/homebrew,opt/local,*:/Windows,*:/Program Files*}
    - /{home/*,Users/*,root,*:/Users/*}/{.*,bin,Library,AppData,Applications}
    - /{home/*,Users/*,root}/{go/bin,go/pkg,snap}
    - /{home/*,Users/*,root,opt}/{conda,anaconda*,miniconda*,miniforge*,mambaforge,micromamba}
    - /mnt/*/{Windows,Program Files*,ProgramData,Users/*/.*,Users/*/AppData}
  # Tools keep checkouts here, although it is among the settings.
  worktrees: ["/{home,Users}/*/.*/worktrees/*/*", /root/.*/worktrees/*/*]
  # These hold more than one project. A folder inside one of them can be granted.
  broad:
    - /{*,*:/Users}
    - /{home,Users,mnt,media,Volumes,*:/Users}/*
    - /mnt/*/{Users,Users/*}
    - "{Desktop,Documents,Downloads,Pictures,Movies,Music,Dropbox,OneDrive,worktrees,workspaces}"
    - /{home,Users}/*/{code,src,dev,go,git,repos,projects,work,workspace,Developer,Sites}
  secret: ["*{secret,credential,password}*", "{keys,certs,vault}"]

# An argument of a tool that names a target, by the words of its key, with dashes between them.
arguments:
  repository: owner repo repository {repo,repository}-{name,owner,id,slug,path,url,full-name}
  branch: branch {branch,ref}-name ref
  recipient: >-
    to cc bcc recipient recipients forward-to attendees invitees
    {to,cc,bcc,recipient}-{recipient,address,email,number,list,user,phone,id}{*,-*}
    channel channels {channel,chat,conversation,room}-{id,name}
    phone phone-number
  host: host hostname server endpoint url {base,api,webhook,server}-url
  cluster: cluster cluster-{id,name} kube-context kubeconfig namespace
  account: >-
    project project-{id,key,ref,slug,name} org organization {org,organization}-{id,slug}
    {workspace,team,cloud,guild,space,calendar,database,base,spreadsheet}-id team workspace
    database bucket region environment registry
  switch: force overwrite dry-run recursive permanent permanently auto-merge public visibility
# A tool with one of these words in its name commits, by default to the repository's default branch.
committing-tools: file files commit
# A tool with one of these sends a message. If it names no recipient as above, all but its content is pinned.
sending-tools: send reply forward dm sms notify invite share
content: >-
  {,*-}{text,body,message,msg,content,subject,title,html,markdown,caption,comment,note,description}
  blocks embeds attachments files format parse-mode {mime,content}-type priority
# A tool with one of these posts in public.
publishing-tools: tweet tweets retweet toot skeet

# What a grant's sentence calls these commands of gh and glab.
words:
  pr create: New pull requests
  mr create: New merge requests
  pr comment: Comments on the pull requests
  mr note: Comments on the merge requests
  pr edit: Edits to the pull requests
  pr review: Reviews of the pull requests
  issue create: New issues
  issue comment: Comments on the issues
  issue edit: Edits to the issues
  api: Comments and edits, through the API, on the issues and pull requests
