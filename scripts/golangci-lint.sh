#!/bin/sh
# Runs the pinned golangci-lint, installing it in the user's cache first if it is not there.
set -eu

version=2.12.2
prefix="$HOME/.cache/referee/golangci-lint-$version"
linter="$prefix/bin/golangci-lint"

if [ ! -x "$linter" ]; then
  echo "Installing golangci-lint $version in $prefix" >&2
  # The ready-made build takes seconds; building it from source takes minutes.
  if ! { command -v micromamba >/dev/null && micromamba create -q -y -p "$prefix" -c conda-forge "golangci-lint=$version"; }; then
    GOBIN="$prefix/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
  fi
fi

# The cache remembers a file's faults under the path of the checkout that was linted first, where no exclusion matches.
export GOLANGCI_LINT_CACHE="${GOLANGCI_LINT_CACHE:-$prefix/cache/$(pwd -P | cksum | cut -d ' ' -f 1)}"

exec "$linter" "$@"
