#!/bin/sh
# Prints the path of PgBouncer, installing Debian's package first if it is not there. Its service is not started.
set -eu

PATH="$PATH:/usr/sbin"
if ! command -v pgbouncer >/dev/null; then
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "PgBouncer is missing. Install it, or name the program: see make help." >&2
    exit 1
  fi
  # The package's scripts ask this file whether they may start a service.
  policy=/usr/sbin/policy-rc.d
  if [ ! -e "$policy" ]; then
    trap 'rm -f "$policy"' EXIT
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod +x "$policy"
  fi
  apt-get update -qq >&2 || true
  DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq -y --no-install-recommends pgbouncer >&2
fi
command -v pgbouncer
