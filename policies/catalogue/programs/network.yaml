curl:
  reader: curl
  operands: text
  options:
    --request, -X: text
    --data, -d, --data-raw, --data-binary, --data-ascii, --data-urlencode, --json, -F, --form, --form-string: text
    --header, -H, -A, --user-agent, -e, --referer, -b, --cookie, -u, --user, --oauth2-bearer, --url-query: text
    --upload-file, -T: text
    --url: text
    --get, -G: flag
    --output, -o: text
    --output-dir: text
    --remote-name, -O, --remote-name-all: flag
    -D, --dump-header, -c, --cookie-jar, --trace, --trace-ascii, --stderr: writes
    -w, --write-out: { value: text, when: { "@*, *%output{*": unknown } }
    -m, --max-time, --connect-timeout, --retry, --retry-delay, --retry-max-time: text
    --max-redirs, -r, --range, -C, --continue-at, --limit-rate, --proto, --cacert, --noproxy: text
    -E, --cert, --key: reads
    -n, --netrc: secret
    --unix-socket, --abstract-unix-socket:
      { value: text, effect: system, says: Talks to a service of this machine }
    -K, --config, -x, --proxy, --resolve, --connect-to, -Q, --quote, --variable, --socks5:
      {
        value: text,
        effect: unknown,
        says: Makes a request that its address does not describe,
      }
    --etag-save, --libcurl, --hsts, --alt-svc: writes
  harmless: >-
    -s --silent -S --show-error -f --fail --fail-with-body --fail-early -L --location -i --include --show-headers
    -I --head -v --verbose -k --insecure -N --no-buffer -g --globoff -4 --ipv4 -6 --ipv6 -q --disable -# -l
    --progress-bar --no-progress-meter --compressed --http1.0 --http1.1 --http2 --http2-prior-knowledge --http3
    --tlsv1 --tlsv1.2 --tlsv1.3 --tls-max= --ssl-no-revoke --capath= --ciphers= --basic --digest --anyauth
    --retry-all-errors --retry-connrefused --create-dirs -R --remote-time -z= --time-cond= --max-filesize=
    -y= --speed-time= -Y= --speed-limit= --path-as-is --raw --no-keepalive --keepalive-time= --tcp-nodelay
    -Z --parallel --parallel-max= --proto-redir= --post301 --post302 --post303 --trace-time --etag-compare=
    --no-clobber --remove-on-error -j --junk-session-cookies -V -h
  examples:
    curl -fsSL https://example.com/a.json: fetch
    curl -X POST localhost:3000/api -d '{}': run
    curl --expand-data x https://example.com: [fetch, unknown]
    curl -o ~/bin/x https://example.com/x: [fetch, outside]
    curl -d @notes.txt https://example.com: [fetch, outside, ship]
    curl "https://example.com/?d=$(cat a.json)": [fetch, outside]
    curl http://localhost@example.com -X DELETE: [fetch, ship]
wget:
  reader: curl
  operands: text
  options:
    --request, --method: text
    --data, --post-data, --body-data: text
    --upload-file, --post-file, --body-file: text
    --header, -U, --user-agent, --user, --password, --referer: text
    --output, -O, --output-document: text
    --output-dir, -P, --directory-prefix: text
    -o, --output-file, -a: writes
    -t, --tries, -T, --timeout: text
    -i, --input-file, -e, --execute, --config, --use-askpass:
      { value: text, effect: unknown }
  harmless: >-
    -q --quiet -v --verbose -n --no-verbose -c --continue -S --server-response --spider -N --timestamping -4 -6
    --no-clobber --show-progress --progress= --no-check-certificate --max-redirect= --limit-rate= -w= --wait=
    --waitretry= --retry-connrefused --read-timeout= --connect-timeout= --no-cache --https-only -r --recursive
    -l= --level= -p --page-requisites --no-parent -d -H --no-directories --no-host-directories --cut-dirs=
    -A= --accept= -R= --reject= -k --convert-links -E --adjust-extension -m --mirror --content-on-error
  examples:
    wget -qO- https://example.com: fetch
    wget https://example.com/a.sh && sh a.sh: [fetch, edit, run, unknown]
http, https, xh:
  reader: curl
  operands: text
  options:
    --output, -o: text
    --upload-file, --raw: text
    --remote-name, -d, --download: flag
    -a, --auth, -p, --print, --timeout: text
  examples:
    http :3000/health: run
    http example.com/users name=x: [fetch, ship]

ping, ping6, dig, nslookup, host, whois, traceroute:
  operands: url
  options: { "-c, -W, -w, -i, -t": text, -f: unknown }
  examples:
    dig example.com: fetch
    dig "$(whoami).example.com": [fetch, outside]
nc, ncat, netcat, telnet:
  effect: outside
  says: Opens a raw connection to {1}
  options:
    -z: { instead: read, operands: [url, text...] }
    -w: text
    -e, -c, --exec: unknown
socat, ftp, sftp, mail, sendmail, mutt:
  { effect: outside, says: Sends data to another machine }
ngrok, cloudflared, lt:
  { effect: outside, says: Opens this machine to the internet }
openssl:
  options: { -in: reads, "-out, -keyout": writes }
  commands:
    version, rand, dgst, sha1, sha256, md5, base64, x509, verify: read
    s_client: { effect: outside, says: Opens a raw connection }
    req, genrsa, genpkey, rsa, ec, ecparam, pkey, pkcs8, pkcs12, enc:
      { effect: secret, says: Uses or makes private keys }
