#!/bin/sh
# Usage: [VERSION=1.2.0] dist.sh [OS/ARCH...]
# Replaces dist/ with an archive for each platform, a Debian package for each Linux one, and their checksums.
set -eu
cd "$(dirname "$0")/../.."
umask 022

fail() { echo "dist: $1" >&2; exit 2; }

supported="linux/amd64 linux/arm64 darwin/amd64 darwin/arm64"
platforms=${*:-$supported}
for platform in $platforms; do
  case " $supported " in *" $platform "*) ;; *) fail "$platform is not one of $supported" ;; esac
done
case "$platforms" in *linux*)
  command -v dpkg-deb >/dev/null || fail "the Debian packages need dpkg-deb; install dpkg" ;;
esac

# A commit with no tag of its own sorts after the last tag, and before later commits.
version_from_git() {
  git describe --tags --match 'v[0-9]*' --exact-match 2>/dev/null && return
  commit=$(TZ=UTC git log -1 --date=format-local:%Y%m%d%H%M%S --format=%cd.%h) || fail "this is no clone, so set VERSION"
  echo "$(git describe --tags --match 'v[0-9]*' --abbrev=0 2>/dev/null || echo 0.0.0)+$commit"
}
version=${VERSION:-$(version_from_git)}
version=${version#v}
case "$version" in [!0-9]* | *[!0-9A-Za-z.+-]* | "") fail "VERSION is '$version'; write it as 1.2.0 or 1.2.0-rc1" ;; esac

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 130' INT TERM
rm -rf dist
mkdir dist "$stage/completions"
export CGO_ENABLED=0

build() { go build -trimpath -ldflags "-s -X main.release=$version" -o "$1" ./cmd/referee; }

# The program prints its own completions, so one build has to run here.
build "$stage/referee"
for shell in bash zsh fish; do "$stage/referee" completion "$shell" >"$stage/completions/referee.$shell"; done

for platform in $platforms; do
  echo "Building $version for $platform"
  export GOOS="${platform%/*}" GOARCH="${platform#*/}"
  name=referee_${version}_${GOOS}_$GOARCH
  tree=$stage/$name
  mkdir "$tree"
  build "$tree/referee"
  scripts/release/notices.sh >"$tree/THIRD-PARTY-NOTICES"
  cp -R LICENSE README.md docs scripts/install-deps.sh "$stage/completions" "$tree"
  find "$tree/docs" -name '*.go' -delete
  tar -C "$stage" --owner=0 --group=0 --numeric-owner -czf "dist/$name.tar.gz" "$name"
  if [ "$GOOS" = linux ]; then scripts/release/deb.sh "$tree" "$version" "$GOARCH" "dist/$name.deb"; fi
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum referee_*; else shasum -a 256 referee_*; fi >SHA256SUMS
cat SHA256SUMS
