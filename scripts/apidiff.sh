#!/bin/sh
# Fails if the exported Go names no longer fit the programs that were written for the last release.
set -eu
cd "$(dirname "$0")/.."

# apidiff exits with 0 whatever it finds, and names each internal package that it passes over. Go names what it downloads.
report=$(go tool apidiff -m -incompatible cmd/referee/testdata/released/go-api.zip referee 2>&1) || {
  echo "$report" >&2
  exit 1
}
if echo "$report" | grep -v -e '^Ignoring internal package ' -e '^go: downloading ' -e '^$' >&2; then
  echo "These changes break the released Go API. See \"Keeping the release's promises\" in docs/development.md." >&2
  exit 1
fi
