#!/bin/sh
# Prints the path of the pinned Gitea, installing it in the user's cache first if it is not there.
set -eu

version=1.25.5
prefix="$HOME/.cache/referee/gitea-$version"

if [ ! -x "$prefix/bin/gitea" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "Gitea is installed with micromamba, which is missing. Install that, or name a gitea program: make test-gitea GITEA=PATH" >&2
    exit 1
  fi
  echo "Installing Gitea $version in $prefix" >&2
  micromamba create -q -y -p "$prefix" -c conda-forge "gitea=$version" >&2
fi

echo "$prefix/bin/gitea"
