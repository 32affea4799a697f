#!/bin/sh
# Prints the path of a program of a conda-forge package, installing that version in the user's cache first if it is not there.
set -eu

package=${1:?usage: $0 PACKAGE VERSION PROGRAM}
version=$2
program=$3
prefix="$HOME/.cache/referee/$package-$version"

if [ ! -x "$prefix/bin/$program" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "$package is installed with micromamba, which is missing. Install that, or name the program: see make help." >&2
    exit 1
  fi
  echo "Installing $package $version in $prefix" >&2
  micromamba create -q -y -p "$prefix" -c conda-forge "$package=$version" >&2
fi

echo "$prefix/bin/$program"
