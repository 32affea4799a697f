#!/bin/sh
# Installs what Referee needs and this machine lacks: a headless Chromium, fonts and PostgreSQL's binaries.
# Referee starts a private PostgreSQL, so no database service is created or started.
# With --print, or where it may not install, it prints the commands and fails.
set -eu

case "${1:-}" in
  "") print_only=false ;;
  --print) print_only=true ;;
  *) echo "usage: $0 [--print]" >&2; exit 2 ;;
esac

has() { command -v "$1" >/dev/null 2>&1; }

# The names are those that referee/replay looks for.
has_browser() {
  # A browser that is named but wrong is for Referee to report: installing another would not help.
  [ -z "${REFEREE_BROWSER:-}" ] || return 0
  for browser in chromium-headless-shell chrome-headless-shell chromium chromium-browser google-chrome google-chrome-stable \
    microsoft-edge microsoft-edge-stable /usr/lib64/chromium-browser/headless_shell \
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge" \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    has "$browser" && return 0
  done
  return 1
}

# Without fonts, text has no size and screenshots show none.
has_fonts() {
  [ "$(uname)" = Darwin ] ||
    find /usr/share/fonts /usr/local/share/fonts \( -name '*.ttf' -o -name '*.otf' -o -name '*.ttc' \) 2>/dev/null | grep -q .
}

# The places are those that models/localpg looks in.
has_postgres() {
  has initdb && has postgres && return 0
  for server in /usr/lib/postgresql/*/bin/postgres /usr/pgsql-*/bin/postgres /usr/libexec/postgresql*/postgres \
    /opt/homebrew/opt/postgresql*/bin/postgres /usr/local/opt/postgresql*/bin/postgres \
    /Applications/Postgres.app/Contents/Versions/*/bin/postgres; do
    [ -x "$server" ] && return 0
  done
  return 1
}

find_missing() {
  missing=
  has_browser || missing="$missing Chromium"
  has_fonts || missing="$missing fonts"
  has_postgres || missing="$missing PostgreSQL"
}

find_missing
[ -n "$missing" ] || exit 0
echo "Referee needs, and this machine lacks:$missing" >&2

manager=
for candidate in apt-get dnf pacman apk brew; do
  if has "$candidate"; then manager=$candidate; break; fi
done
if [ -z "$manager" ]; then
  echo "Found none of apt-get, dnf, pacman, apk and brew. Install the above yourself; REFEREE_BROWSER may name the browser." >&2
  exit 1
fi

sudo=
if [ "$(id -u)" != 0 ] && [ "$manager" != brew ]; then
  if ! has sudo; then
    print_only=true
  else
    sudo=sudo
    # With no terminal, nobody could type a password.
    [ -t 0 ] || sudo -n true 2>/dev/null || print_only=true
  fi
fi

if ! $print_only; then
  echo "Installing with $manager:" >&2
elif [ -z "$sudo" ] && [ "$manager" != brew ]; then
  echo "Run this as root, then try again:" >&2
else
  echo "Run this, then try again:" >&2
fi

# run shows a command and, where it may, runs it. The command is one string, so that what is shown can be pasted.
run() {
  echo "  ${sudo:+sudo }$1" >&2
  $print_only || eval "$sudo $1"
}

packages_of() {
  case "$manager $1" in
    "apt-get Chromium")
      # Ubuntu packages Chromium only as a snap, and older Debian has no headless shell.
      if grep -qs '^\(ID\|ID_LIKE\)=.*ubuntu' /etc/os-release; then echo chromium-browser
      elif $print_only || apt-cache show chromium-headless-shell >/dev/null 2>&1; then echo chromium-headless-shell
      else echo chromium; fi ;;
    "brew Chromium") echo google-chrome ;;
    *" Chromium") echo chromium ;;
    "apt-get fonts") echo fonts-liberation fonts-dejavu-core fonts-noto-color-emoji ;;
    "dnf fonts") echo liberation-sans-fonts liberation-serif-fonts dejavu-sans-fonts ;;
    "pacman fonts") echo ttf-liberation ttf-dejavu ;;
    "apk fonts") echo font-liberation font-dejavu ;;
    "brew fonts") echo font-liberation ;;
    "dnf PostgreSQL") echo postgresql-server ;;
    "brew PostgreSQL") echo postgresql@17 ;;
    *" PostgreSQL") echo postgresql ;;
  esac
}

# Debian's package creates a cluster and starts it unless a setting forbids that. The setting goes again on exit.
forbid_main_cluster() {
  settings=/etc/postgresql-common/createcluster.d
  run "mkdir -p $settings"
  run "sh -c 'echo create_main_cluster = false > $settings/referee.conf'"
  trap 'run "rm -f $settings/referee.conf"' EXIT
  trap 'exit 130' INT TERM
}

if [ "$manager" = apt-get ]; then
  run "apt-get update -qq" || echo "Some package lists could not be updated; going on with those at hand." >&2
  case "$missing" in *PostgreSQL*) forbid_main_cluster ;; esac
fi

packages=
for need in $missing; do packages="$packages $(packages_of "$need")"; done

case "$manager" in
  apt-get) run "env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq -y --no-install-recommends$packages" ;;
  dnf) run "dnf install -y$packages" ;;
  pacman) run "pacman -S --needed --noconfirm$packages" ;;
  apk) run "apk add$packages" ;;
  brew) run "brew install$packages" ;;
esac

if $print_only; then exit 1; fi
find_missing
if [ -n "$missing" ]; then
  echo "Still missing after the installation:$missing" >&2
  exit 1
fi
