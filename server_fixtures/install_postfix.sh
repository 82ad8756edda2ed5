#!/bin/sh
# Unpacks Debian's Postfix for the tests. Run it as root, after:
#   apt-get install --no-install-recommends libdb5.3 libicu72 libnsl2 libsasl2-2 netbase
#
# Installing it would remove any other mail server, such as the Exim that Cyrus brings.
set -eu

target=/opt/freebusy-test/postfix

if [ ! -e "$target/unpacked" ]; then
    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    chown _apt "$download"
    (cd "$download" && apt-get download postfix)
    install -d -m 755 "$target"
    dpkg-deb --extract "$download"/postfix_*.deb "$target"
    touch "$target/unpacked"
fi
echo "Postfix is in $target."
