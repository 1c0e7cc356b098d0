? ls, dir, eza, exa, lsd, stat, du, df, wc, basename, dirname, realpath, readlink, cksum, md5,
  md5sum, sha1sum, sha256sum, sha512sum, shasum, lsattr, getfacl, mdls, mdfind, locate, dust, tokei
: effect: read
  operands: text
  harmless: any
  examples:
    ls -la ~/.ssh: read

file:
  effect: read
  operands: text
  options: { "-C, --compile": unknown, "-f, --files-from": reads }

cloc, scc:
  effect: read
  operands: text
  options: { "-o, --out, --output, --report-file": writes }

tree:
  effect: read
  operands: text
  options: { -o: writes, "-I, -P, -L": text }

find, gfind:
  reader: find
  operands: text
  harmless: any
  options:
    # With one such option listed, -name is not taken for -n -a -m -e.
    -name, -iname, -path, -ipath, -regex, -newer, -mtime, -mmin, -maxdepth, -size: text
  examples:
    find . -name '*.ts' -exec grep -l x {} +: read
    find . -name '*.ts' -delete: [edit, destroy]
    find . -name __pycache__ -exec rm -rf {} +: edit
    find . -name '.env*' -exec cat {} \;: secret
    find /tmp -delete: [edit, destroy]

fd, fdfind:
  effect: read
  operands: text
  options:
    -x, --exec, -X, --exec-batch:
      { effect: unknown, says: Runs a command on each file that it finds }

mkdir, mkfifo:
  operands: writes
  options: { "-m, --mode": text }
rmdir: { operands: writes }
touch:
  operands: writes
  options: { "-d, --date, -t, -r, --reference": text }
mktemp:
  effect: read
  operands: text
  options: { "-p, --tmpdir": flag }
tee:
  operands: writes
  examples:
    echo x | tee -a ~/.zshrc: outside

rm, unlink, trash, trash-put:
  operands: removes
  options:
    --recursive, -r, -R: { operands: wipes }
  examples:
    rm src/old.ts: edit
    rm -rf dist node_modules /tmp/scratch: edit
    rm -r src: [edit, destroy]
    rm src/*.ts: [edit, destroy]
    rm -rf /tmp/*: [edit, destroy]
    rm ~/taxes.pdf: [outside, destroy]
    rm -rf .claude: [edit, destroy, gate]
shred, srm, truncate:
  effect: destroy
  says: Erases {operands}
  operands: wipes
  options: { "-s, --size, -n": text }

cp, gcp, ditto:
  reader: copy
  operands: text
  options: { "--target-directory, -t": text }
  examples:
    cp -r src /tmp/copy: edit
    cp app /usr/local/bin/: outside
    cp .env /tmp/x: [edit, secret]
    cp /tmp/settings.json .claude/: [edit, gate]
install:
  reader: copy
  operands: text
  options:
    --target-directory, -t: text
    -m, -o, -g: text
    -d: { operands: writes }
mv, ln:
  reader: move
  operands: text
  options: { "--target-directory, -t": text }
  examples:
    mv a.ts b.ts: edit
    mv ~/notes.md .: [edit, outside]
    ln -s /etc here: [edit, outside]

chmod:
  operands: [text, writes...]
  when:
    "*+s, *+xs, 4755, 6755, 777, 0777, a+rwx":
      { effect: system, says: Opens files to every user }
  options:
    -x, -w, -r, --reference: { operands: writes }
  examples:
    chmod +x scripts/a.sh: edit
    chmod -x ~/bin/a: outside
chown, chgrp, chattr, chflags, setfacl:
  { effect: system, operands: [text, writes...] }
xattr:
  effect: read
  options: { "-d, -c, -w": system }

dd:
  effect: destroy
  says: Overwrites a file or a disk
  operands: text

tar, gtar, bsdtar:
  reader: tar
  operands: text
  options:
    --directory, -C: text
    --file, -f: text
    --create, -c, -r, --append, -u, --update: flag
    --extract, -x, --get: flag
    -g, --listed-incremental, --index-file: writes
    -T, --files-from, -X, --exclude-from: reads
    --recursive-unlink: destroy
    --exclude: text
    -P, --absolute-names: outside
    --remove-files: destroy
    -I, --use-compress-program, --to-command, --checkpoint-action, -F, --info-script, --rsh-command:
      { value: text, effect: unknown }
  harmless: >-
    -t --list -v --verbose -z --gzip --gunzip -j --bzip2 -J --xz -Z --zstd --lzma --lz4 -a --auto-compress -O
    --to-stdout -p --preserve-permissions -h --dereference -k --keep-old-files --skip-old-files --overwrite -m -o
    --touch --strip-components= --strip= --wildcards --no-wildcards --anchored --no-anchored --exclude-vcs
    --exclude-vcs-ignores --exclude-caches --include= --no-same-owner --no-same-permissions --numeric-owner --owner=
    --group= --mode= --mtime= --sort= --format= --no-recursion --null --totals --warning= --ignore-failed-read -S
    --sparse --xattrs --no-xattrs --no-mac-metadata --disable-copyfile -d --diff --compare
  examples:
    tar -xzf a.tgz -C /tmp/a: edit
    tar -xzf a.tgz -C /usr/local: outside
    tar czf ~/a.tgz src: outside
    tar xfC a.tar /etc: outside
    tar $FLAGS a.tgz: unknown
    tar czf /tmp/keys.tgz ~/.ssh: [edit, secret]
zip:
  operands: [writes, reads...]
  options: { "-m, --move": destroy, "-TT, --unzip-command": unknown, -x: text }
unzip:
  effect: edit
  options:
    -d: writes
    "-:": outside
    -l, -p, -t, -v, -Z: { instead: read }
gzip, gunzip, bzip2, bunzip2, xz, unxz, zstd, unzstd, brotli:
  operands: writes
  options:
    -c, --stdout, -l, --list, -t, --test: { operands: reads }
    -o: writes
patch:
  effect: edit
  operands: [writes, reads]
  options:
    -d, --directory: folder
    -o, --output: writes
    -i, --input: reads
    -p: text
    --dry-run: { instead: read }
