#!/bin/sh
# Prints the licences of all that the program holds when built for GOOS and GOARCH. It fails if one is missing.
set -eu
cd "$(dirname "$0")/../.."

heading() { printf '\n================================================================================\n%s\n\n' "$1"; }

cat <<'TEXT'
Referee holds the following work of others, under these licences.
Each Go module is unchanged. Its path is the address of its source, which `go mod download PATH@VERSION` also fetches.
TEXT

heading "htmx, which the dashboard serves"
cat static/assets/vendor/htmx.LICENSE.txt
heading "third-party-web, from which the list of third-party hosts is derived"
cat referee/gate/hosts.LICENSE
heading "Go's runtime and standard library, $(go env GOVERSION)"
# Debian keeps this file apart from the toolchain.
goroot=$(go env GOROOT)
cat "$goroot/LICENSE" 2>/dev/null || cat "/usr/share/doc/golang-${goroot##*-}-go/copyright"

packages=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' ./cmd/referee)

# Code that a module has borrowed keeps its licence in its own folder, so each folder up from a package is searched.
licences_of() {
  echo "$packages" | grep -F "$1|" | while IFS='|' read -r _ top folder; do
    while [ ${#folder} -ge ${#top} ]; do
      echo "$folder"
      folder=${folder%/*}
    done
  done | sort -u | while read -r folder; do
    find "$folder" -maxdepth 1 -type f ! -name '*.go' \( -iname 'licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort
  done
}

for module in $(echo "$packages" | cut -d '|' -f 1 | sort -u); do
  licences=$(licences_of "$module")
  if [ -z "$licences" ]; then
    echo "notices: $module has no licence file, so it cannot be shipped" >&2
    exit 1
  fi
  echo "$licences" | while read -r file; do
    heading "$module: ${file#*@*/}"
    cat "$file"
  done
done
