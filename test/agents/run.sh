#!/bin/sh
# Runs the real agents where nothing can leave the machine: a network namespace with only loopback.
set -e
if ! unshare --map-root-user --net ip link set lo up; then
  echo "This needs Linux, with unshare, ip, and leave to make a user namespace." >&2
  exit 1
fi
if ! command -v tmux >/dev/null; then
  echo "This needs tmux, which gives the agents a terminal." >&2
  exit 1
fi
node scripts/setup.mjs redis bubblewrap
installed=scripts/agents/node_modules/.package-lock.json
if [ ! -e $installed ] || [ scripts/agents/package-lock.json -nt $installed ]; then
  # With scripts: two of the agents put their program in place with one.
  # Not `npm ci`, which refuses a lock file that lacks other systems' optional builds.
  npm install --no-save --global=false --prefix scripts/agents
fi
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
  node_modules/.bin/vitest run --config test/agents/vitest.config.js "$@"
