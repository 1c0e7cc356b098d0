# What a secret looks like. Masks and the `secret` effect both read this file.

# Words of the name of a variable, key or option, in any spelling. A hyphen joins the words
# of a phrase, and a star stands for any letters, so that *password fits PGPASSWORD.
names:
  # Its value may be any text.
  password: >-
    *password *passwords *passwd *passphrase pass-word pass-phrase storepass keypass sshpass
    pass pw pwd mnemonic seed-phrase
  secret: >-
    *secret *token *credential *credentials cred creds *api-key api-keys *access-key access-keys
    *private-key private-keys *secret-key secret-keys *master-key signing-key signing-keys
    encryption-key encryption-keys account-key auth-key hmac-key license-key licence-key
    subscription-key
  # Its value is a short number.
  code: >-
    pin pin-code passcode otp totp otp-code mfa-code 2-fa-code one-time-code verification-code
    security-code cvv cvc card-number
  # Its value is a secret only if it looks like one.
  key: key salt pepper pat auth authorization jwt bearer cookie cookies dsn *secrets
  # Its value is an address that may have a secret in it.
  address: >-
    *database-url *database-uri *db-url *db-uri *postgres*url *postgres*uri *mysql-url *mysql-uri
    *mongo*url *mongo*uri *redis-url *redis-uri *amqp-url *amqp-uri *webhook-url *webhook-uri
    *connection-string
  # Endings that say which copy or encoding it is: SECRET_KEY_BASE.
  variant: >-
    base base64 b64 hex value hash old new prod production live test dev staging confirm
    confirmation
  # A name with one of these endings describes a secret, but does not hold one.
  about: count limit usage name type ttl len length sock enabled mode header prefix
  # Keys that are used to look something up, and give no access.
  lookup: public-key cache-key sort-key primary-key foreign-key partition-key idempotency-key
  # These are not masked, since they say what is acted on. Printing one is still a `secret` effect.
  shown: >-
    range-key hash-key row-key shard-key unique-key index-key lookup-key object-key s3-key
    bucket-key file-key redis-key routing-key group-key dedup-key dedupe-key project-key issue-key
    translation-key message-key config-key state-key pub-key publishable-key site-key host-key
    hot-key short-cut-key ask-pass first-pass second-pass render-pass proxy-pass existing-secret
    pull-secret pull-secrets tls-secret
  # Beginnings of a name that switches something: REQUIRE_PASSWORD.
  switch: >-
    no with without ask prompt use has is require requires verify check skip allow enable disable
    show hide max min num
  # Beside or inside a secret, these say which one it is, where it goes or what is run.
  describing: >-
    *name id ids ref arn label title user login email to from owner scheme *host hosts domain
    server url uri endpoint address ip ips port *path dir file region bucket project app repo
    branch env environment stage target version level scope scopes role roles permissions amount
    currency action operation op method provider issuer audience algorithm command cmd process
    shell helper script editor pager browser preload options args
  # In a file of credentials, a plain word is a setting under a name that ends in one of these,
  setting: >-
    format output theme color locale lang language tz timezone country charset encoding driver
    adapter backend engine connection channel store disk strategy protocol transport model size
    class tier plan zone location ms seconds bytes retries workers threads concurrency rate db
    database schema table queue topic index namespace cluster context kind profile org team tag
    image platform arch runtime acl policy proxy jump cc cxx
  # or that has one of these anywhere.
  setting-group: >-
    debug log logs logging loglevel verbose feature features flag flags public timeout interval
    delay duration expires expiry max min
  # The arguments in which a tool takes what it stores, types or writes.
  value: >-
    value values secret-string secret-binary secret-data payload plain-text data string-data
  content: >-
    content contents text body string str edit edits lines source search replace replacement
    notes fields vars variables env input keys

# Words that mark a text as a label or a message: "forgotPassword": "Lost it?".
wording: >-
  forgot forgotten invalid incorrect wrong missing expired required enter paste type please your
  must should cannot too again least match could choose weak change reset

# Words that follow a form field's name in its description: "Password textbox".
widgets: field input box textbox textarea form required here below for of in on with

# A question that names a secret is taken to ask for it, unless one of these says otherwise.
questions:
  # The question's first word.
  choice: which should shall may do does did is are was has have where who when why how
  # A word of the answer.
  reply: >-
    i we you it is the a no not yes ok okay sure ask use skip later wait don dont none same in from
    see check done

# The words of a tool's name, or its server's.
tools:
  # All that it is given to store is secret.
  secrets: >-
    secret secrets password passwords passwd passphrase credential credentials creds apikey apikeys
    keychain keyring keyvault secretsmanager mnemonic seed-phrase 1password onepassword bitwarden
    lastpass doppler infisical
  # It may hold settings too.
  settings: >-
    token tokens key keys cookie cookies env envs dotenv environment-variable environment-variables
    config-vars connection-string connection-uri kubeconfig configuration-view otp totp vault
  # With one of these, `secret: prod-db` says which secret is meant.
  choosing: >-
    delete remove rm destroy purge revoke rotate disable enable restore undelete get read list
    describe access show view versions grant share copy move gcloud docker podman kubectl pulumi
  # With one of these, the tool types its `text` into what its other arguments describe.
  typing: type fill input enter send-keys form browser

# Commands that store a value: the program and its subcommands, and then where the value is.
# `input` is standard input, `pairs` are operands like NAME=value, and `second` is the second operand.
# With `settings`, a value that reads as a plain setting is shown.
stores:
  aws secretsmanager: --secret-string --secret-binary --cli-input-json input
  aws ssm put-parameter: --value settings
  aws configure set: second settings
  aws lambda: --environment settings
  gcloud secrets create|add: input
  gcloud run|functions: --set-env-vars --update-env-vars settings
  az keyvault secret set: --value
  az appsettings|connection-string set: pairs settings
  az containerapp secret set: pairs
  oci vault secret: --secret-content-content
  gh secret set: -b --body input
  glab variable set|update: -v --value second input settings
  kubectl|oc create secret: --from-literal input
  kubectl|oc patch secret|secrets: -p --patch settings
  kubectl|oc set env: pairs settings
  docker|podman secret create: input
  vault|bao put|patch: pairs input
  vault|bao write: pairs input settings
  vault|bao login|unseal: first input
  heroku|dokku config:set|config:add: pairs settings
  fly|flyctl secrets set|import: pairs input
  wrangler secret|secret:bulk|secrets-store: --value input
  vercel|vc env add|update: --value input settings
  netlify|ntl env:set: second settings
  railway variables|variable: --set pairs settings
  doppler secrets set: second pairs input
  infisical|supabase secrets set: pairs
  firebase functions:secrets:set|apphosting:secrets:set: input
  firebase functions:config:set: pairs settings
  eas secret:create|env:create: --value
  convex|dotenvx|dotenv set: second pairs settings
  sst secret|secrets set: second input
  pulumi config|env set: second input settings
  dotnet user-secrets set: second input
  modal secret create: pairs
  databricks secrets put-secret: --string-value input
  chamber write: third input
  op item create|edit: pairs
  pass|gopass insert: input
  secret-tool store: input
  security add-generic-password|add-internet-password: -w
  ansible-vault encrypt_string: first input

# Where a command takes a password, as regular expressions that end where the password starts.
passwords:
  # A program, and its option.
  options:
    "(?:docker|podman|nerdctl|buildah|skopeo|oras|registry|acr|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)?": "-p[ =]?"
    "(?:redis|valkey|keydb)-cli": "(?:-a|--pass|AUTH|auth) "
    "(?:mysql|mariadb)(?:-?dump|-?admin)?|7za?|rar|unrar": "-p"
    sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool: "-P ?"
    ldap(?:search|add|modify|delete|passwd|whoami): "-w ?"
    'openssl (?:enc|aes[\w-]{1,12})': "-[kK] "
    ssh-keygen: "-[NP] "
    twine upload: "-p ?"
    smbclient|rpcclient: '-U ?[\w./-]{1,60}%'
  prefixes:
    - '\bsshpass(?: -[ve])? -p ?'
    - " -(?:pass(?:in|out|word)?|srppass) pass:"
    - '\bhtpasswd(?= (?:-\w{1,5} ){0,3}-\w{0,4}b)(?: -\w{1,5}){1,4}(?: [^\s;&|]{1,200}){1,2} (?=[^\s;&|])'
    - '\b(?:config|configure) (?:set|--global) (?!-)[\w./:@-]{0,80}(?:[tT]oken|password|secret|secret_access_key) '
    # Variables that are set without an equals sign.
    - '\b(?:ENV|setx|setenv) \w{0,60}(?:PASSWORD|SECRET|TOKEN|API_KEY) '
    - \b(?:define|setenv|putenv)\( ?['"]\w{0,60}(?:PASSWORD|SECRET|TOKEN|_KEY|_SALT)['"], ?(?=['"])
    # A line of .netrc.
    - '\blogin \S{1,100}\s{1,20}password (?=\S{1,200}(?:\r?\n|$))'
    # Browser automation that fills in a password field.
    - \b(?:fill|type) ['"]?[#\w[\]=-]{0,30}[pP]assword\]?['"]? (?=['"])
    - \b(?:fill|type)\(['"][^\n()]{0,60}[pP]ass(?:word|wd)[^\n(),]{0,20}, ?(?=['"])
    - '[pP]ass(?:word|wd)[^\n()]{0,40}\)\.(?:fill|type|pressSequentially|send_?[kK]eys)\((?=[''"])'

# Tokens that are known by their shape, as regular expressions: how each begins, and its rest.
tokens:
  # These prefixes are so distinctive that searching for one counts as searching for tokens.
  distinctive:
    "xox[a-z]": '-[\w-]{8,}'
    "gh[pousr]_": "[A-Za-z0-9]{16,}"
    github_pat: '_\w{20,}'
    glpat-: '[\w-]{16,}'
    "[sr]k_(?:live|test)": '_\w{8,}'
    whsec_: "[A-Za-z0-9+/]{16,}={0,2}"
    "A[KS]IA": "[A-Z0-9]{16}"
    AIza: '[\w-]{30,}'
    pypi-Ag: '[\w-]{16,}'
    AGE-SECRET-KEY-: '\w{30,}'
    # A JWT has dots, so after // it could be a host, which must stay visible.
    "(?<!//)eyJ": '[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}'
  # These prefixes also begin ordinary words.
  plain:
    xapp-: '[\w-]{8,}'
    "sk-|pypi-|gl(?:rt|dt|ptt)-|xai-|pplx-|tskey-|GOCSPX-|PMAK-|pul-": '(?=[\w-]{0,40}[\dA-Z])(?![a-z\d]{1,12}(?:-[a-z\d]{1,12})+(?![\w-]))[\w-]{20,}'
    "(?:npm|hf|desk|gsk|r8|sbp|nfp|ntn|lin_api|rubygems|do[opr]_v1|shp(?:at|ss|ca))_": "[A-Za-z0-9]{30,}"
    "dckr_pat_|sb_secret_|figd_|ATATT": '[\w=-]{24,}'
    "fm[12][ar]?_|sntry[su]_": '[\w+/=-]{40,}'
    'hv[sbr]\.': '[\w-]{24,}'
    'dp\.(?:st|pt|sa|ct)\.': '(?:[\w-]{1,35}\.)?[A-Za-z0-9]{30,}'
    'ya29\.': '[\w-]{20,}'
    'SG\.': '[\w-]{16,}\.[\w-]{16,}'
    # Discord's and Telegram's bots.
    "(?<!//)[MNO]": '[\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}'
    '(?<!//)\d{6,12}:': '(?=[\w-]{0,30}[A-Z])[\w-]{30,}'
  # Other search patterns that count as searching for tokens or keys.
  searches:
    - '\b[sr]k[_-](?:live|test|ant|proj)|\bsk[-_](?![a-z])|\bxox\['
    - 'PRIVATE.KEY|BEGIN.{1,12}(?:RSA|OPENSSH|EC\b|PGP|PRIVATE|KEY)'

# Files that hold credentials, written as in places.yaml.
files:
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
  - ~/.claude/.claude.json
  - "{.modal.toml,kaggle.json,.cache/huggingface/token,.cache/huggingface/stored_tokens}"
  - ~/Library/{Keychains,Cookies}
  - "{Default/Cookies,Default/Network/Cookies,Default/Login Data,cookies.sqlite,logins.json,key4.db}"
  - /etc/{shadow,gshadow,sudoers,ssl/private}
  - /proc/*/environ

# Files that match the list above, but hold no credentials.
other-files:
  - "*.{example,sample,template,tmpl,tpl,dist,defaults,schema,pub,md}"
  - "*.{example,sample,template}.*"
  - "{example,sample,template}.env"
  - "*.{ts,tsx,js,jsx,mjs,cjs,go,rs,py,rb,java,kt,cs,php,ex,swift,c,h,cpp,vue}"
  - .ssh/known_hosts
  - .env/bin/*
