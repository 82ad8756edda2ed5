#!/bin/sh
# Completes Cyrus for the tests. Run it as root, after:
#   apt-get install --no-install-recommends cyrus-caldav sasl2-bin libsasl2-modules
#
# Cyrus creates a user at their first IMAP login, so the tests need its imapd. The package
# cyrus-imapd conflicts with dovecot-imapd, so it is unpacked and not installed.
set -eu

target=/opt/freebusy-test/cyrus-imapd
# imapd links to the libraries in cyrus-common, so the two versions must match.
version=$(dpkg-query --show --showformat '${Version}' cyrus-common)

if [ "$(cat "$target/version" 2>/dev/null)" != "$version" ]; then
    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    chown _apt "$download"
    (cd "$download" && apt-get download "cyrus-imapd=$version")
    rm -rf "$target"
    install -d -m 755 "$target"
    dpkg-deb --extract "$download"/cyrus-imapd_*.deb "$target"
    echo "$version" >"$target/version"
fi
echo "cyrus-imapd $version is in $target."
