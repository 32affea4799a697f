#!/bin/sh
# Runs a folder of acceptance cases, with those for real sites, for Playwright's language, for the rules and the baseline, and on real third-party apps, against bin/referee.
set -eu

gauntlet=${1:?usage: $0 FOLDER}
referee="$(cd "$(dirname "$0")/.." && pwd)/bin/referee"

if [ ! -f "$gauntlet/run.mjs" ]; then
  echo "There is no run.mjs in $gauntlet. The cases are kept outside this repository: make gauntlet GAUNTLET=FOLDER" >&2
  exit 2
fi
if ! command -v node >/dev/null || ! command -v npm >/dev/null; then
  echo "The gauntlet needs Node 20 and npm; install them and try again." >&2
  exit 2
fi

cd "$gauntlet"
sh apps/install.sh
exec node run.mjs --referee "$referee" cases real-sites playwright recall/rules.mjs recall/backing.mjs recall/baseline.mjs apps
