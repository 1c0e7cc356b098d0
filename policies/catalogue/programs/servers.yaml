# Programs that serve a folder's files. Unless they are given an address, they listen on every one.

http.server, SimpleHTTPServer, uploadserver, RangeHTTPServer:
  effect: run
  reader: file-server
  operands: text
  options:
    --bind, -b: text
    --directory, -d: folder
  examples:
    python3 -m http.server 8000: [run, outside]
    python3 -m http.server 8000 --bind 127.0.0.1: run
    python3 -m http.server -d dist: run

http-server, serve, live-server, lite-server, static-server, reload, miniserve, dufs, darkhttpd, simple-http-server:
  effect: run
  reader: file-server
  operands: [folder]
  options:
    --bind, -a, -l, --listen, --host, --addr, --ip, --interfaces, -b: text
    -p, --port, -c, --config: text
  examples:
    npx serve: [run, outside]
    npx serve -s build -l 3000: run
    npx serve -l tcp://127.0.0.1:3000: run
    npx http-server . -a localhost -p 8080: run

httpd:
  effect: run
  reader: file-server
  options: { "--bind, -p": text, -h: folder }
  examples:
    busybox httpd -f -p 8080: [run, outside]

caddy:
  commands:
    file-server:
      effect: run
      reader: file-server
      options: { "--bind, --listen, -l": text, "--root, -r": folder }
    version, validate, adapt, fmt: run
    run, start, reload, stop, reverse-proxy, trust: system
