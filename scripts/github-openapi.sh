#!/bin/sh
# Prints the path of GitHub's description of its API, fetching the pinned package into the user's cache first if need be.
set -eu

version=24.0.0
folder="$HOME/.cache/referee/github-openapi-$version"
file=package/generated/api.github.com.json

if [ ! -f "$folder/$file" ]; then
  mkdir -p "$folder"
  archive=$(cd "$folder" && npm pack --silent "@octokit/openapi@$version")
  tar -xzf "$folder/$archive" -C "$folder" "$file"
  rm "$folder/$archive"
fi

echo "$folder/$file"
