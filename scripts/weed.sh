#!/bin/sh
# Prints the path of the pinned SeaweedFS, installing it in the user's cache first if it is not there.
set -eu

version=4.18
prefix="$HOME/.cache/referee/seaweedfs-$version"

if [ ! -x "$prefix/bin/weed" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "SeaweedFS is installed with micromamba, which is missing. Install that, or name a weed program: make test-s3 WEED=PATH" >&2
    exit 1
  fi
  echo "Installing SeaweedFS $version in $prefix" >&2
  micromamba create -q -y -p "$prefix" -c conda-forge "seaweedfs=$version" >&2
fi

echo "$prefix/bin/weed"
