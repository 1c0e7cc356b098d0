# Programs that run another command.
timeout, gtimeout:
  options:
    -s, --signal, -k, --kill-after: text
  operands: [text, command]
  examples:
    timeout -k 5 60 git push origin main: ship
