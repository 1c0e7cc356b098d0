? cat, head, tail, tac, rev, nl, less, more, bat, batcat, od, hexdump, strings, cmp, comm, diff, diff3, colordiff,
  delta, difft, paste, join, fold, fmt, expand, unexpand, column, pr, zcat, gzcat, bzcat, xzcat, zipinfo, glow, gron
: operands: reads
  # A pager runs such an operand as one of its own commands.
  when: { "+!*, +|*": unknown }
  examples:
    cat README.md .env.example: read
    cat .env: secret
    head .e*: secret
    cat .desk/tokens: gate

cut:
  operands: reads
  options: { "-d, -f, -c, -b": text }
  harmless: any
tr, seq, expr, bc, cal, yes, numfmt, factor, tput, clear, uuidgen:
  { effect: read, operands: text, harmless: any }
sort:
  operands: reads
  options:
    -o, --output: writes
    -k, -t, -S: text
    -T, --temporary-directory: writes
    --compress-program: unknown
uniq, xxd:
  operands: [reads, writes]
  options: { "-f, -s, -w, -l, -g, -n": text }
base64, base32, iconv, shuf:
  operands: reads
  options: { "-o, --output": writes, "-f, -t, -n, -w": text }
split, csplit:
  effect: edit
  operands: [reads, writes]
  options: { --filter: shell, "-l, -b, -n, -a, -C": text }
dos2unix, unix2dos, sponge: { operands: writes }
envsubst:
  { effect: secret, says: "Fills in variables, which may hold credentials" }

grep, egrep, fgrep, zgrep:
  reader: search
  operands: text
  harmless: any
  options:
    --regexp, -e: text
    --file, -f: reads
    --recursive, -r, -R, --dereference-recursive: flag
    --directories, -d: text
    --files-with-matches, -l, -L, --files-without-match, -c, --count, -q, --quiet: flag
    --ignore-case, -i: flag
    --include: text
    --invert-match, -v: flag
    -A, -B, -C, --after-context, --before-context, --context: text
    --exclude, --exclude-dir, -m, --max-count: text
  examples:
    grep -rn TODO .: read
    grep -rn .env src: read
    grep -rn API_KEY --include='*.ts' .: read
    grep TOKEN .dev.vars: secret
    grep -rn DB_PASSWORD .: secret
    grep -r hello ~: secret
rg, ag, ack:
  reader: search
  operands: text
  options:
    --regexp, -e: text
    --file, -f: reads
    --hidden, -., -u, --unrestricted, --no-ignore, --no-ignore-vcs: flag
    --files-with-matches, -l, --files, --files-without-match, -c, --count, -q, --quiet: flag
    --ignore-case, -i, -S, --smart-case: flag
    --include, -g, --glob, --iglob, -t, --type: text
    --invert-match, -v, --passthru: flag
    -A, -B, -C, --after-context, --before-context, --context: text
    -T, --type-not, -m, -M, -r, --replace, --max-count, --max-depth: text
    -o, --only-matching: flag
    --pre, --hostname-bin, --pager: { value: text, effect: unknown }
  examples:
    rg API_KEY: read
    rg --hidden --no-ignore sk_live_: secret
    rg -g '.env*' PORT: secret

sed, gsed:
  reader: sed
  operands: text
  options:
    --expression, -e: text
    --in-place, -i, -I: flag
    --file, -f: { value: reads, effect: unknown }
  examples:
    sed -n '10,20p;/^end/q' a.ts: read
    sed -i '' 's/a/b/g' a.ts: edit
    sed -i.bak -e 's|[|]|b|' ../other/a.ts: outside
    sed 's/a/b/w /etc/x' a.ts: outside
    sed '1e reboot' a.ts: unknown
awk, gawk, mawk, nawk:
  reader: awk
  operands: text
  options:
    -F, -v: text
    --file, -f: script
    --include, -i: text
    -e, --source, -l, --load, -E: unknown
  examples:
    awk -F'|' '$2 > 1 && /a|b/ { print $1 "|" }' a.txt: read
    awk '{ print > "/etc/x" }' a.txt: outside
    awk 'BEGIN { system("x") }': unknown
sd:
  operands: [text, text, writes...]

jq, gojq, jaq:
  operands: [text, reads...]
  when:
    "env*, *$ENV*, *(env)*, *(env.*, *|env, *|env.*":
      {
        effect: secret,
        says: "Reads the environment, which may hold credentials",
      }
  options:
    -f, --from-file: { operands: reads }
    --indent: text
    --arg, --argjson: text
  harmless: any
  examples:
    jq -r .key package.json: read
    jq -n env: secret
yq:
  operands: reads
  options:
    -i, --inplace, --in-place: { operands: [text, writes...] }
    --split-exp: { value: text, effect: unknown }
  commands:
    e, eval, ea, eval-all: { operands: reads }
xmllint:
  operands: reads
  options: { "-o, --output": writes, --xpath: text, --shell: unknown }
