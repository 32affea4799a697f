#!/bin/sh
# Usage: deb.sh TREE VERSION ARCH OUTPUT
# Makes a Debian package of an archive's unpacked tree.
set -eu
tree=$1 version=$2 arch=$3 output=$4
debian=$(dirname "$0")/debian
root=$tree.debian

place() {
  mkdir -p "$(dirname "$root/$3")"
  install -m "$1" "$2" "$root/$3"
}

place 755 "$tree/referee" usr/bin/referee
place 644 "$tree/completions/referee.bash" usr/share/bash-completion/completions/referee
place 644 "$tree/completions/referee.zsh" usr/share/zsh/vendor-completions/_referee
place 644 "$tree/completions/referee.fish" usr/share/fish/vendor_completions.d/referee.fish
place 644 "$tree/LICENSE" usr/share/doc/referee/copyright
ln -s copyright "$root/usr/share/doc/referee/LICENSE"
cp -R "$tree/THIRD-PARTY-NOTICES" "$tree/README.md" "$tree/docs" "$root/usr/share/doc/referee"
for unit in referee referee-worker; do place 644 "$debian/$unit.service" "lib/systemd/system/$unit.service"; done
place 640 "$debian/referee.env" etc/referee/referee.env

for script in postinst prerm postrm; do place 755 "$debian/$script" "DEBIAN/$script"; done
echo /etc/referee/referee.env >"$root/DEBIAN/conffiles"
{
  cat "$debian/control"
  # To dpkg, 1.2.0~rc1 comes before 1.2.0, and 1.2.0-rc1 after it.
  echo "Version: $(echo "$version" | tr - '~')"
  echo "Architecture: $arch"
  echo "Maintainer: ${MAINTAINER:-Referee}"
  echo "Installed-Size: $(du -sk "$root" | cut -f1)"
} >"$root/DEBIAN/control"

dpkg-deb --root-owner-group -Zgzip --build "$root" "$output" >/dev/null
