#!/bin/bash
# Lays out the tool and its completions under a prefix. `make install` and `make dist` both use it.
#
#     install.sh TOOL PREFIX
set -eu

tool="$1" prefix="$2"
# zsh and sh leave the tilde in PREFIX=~/.local as it is.
case "$prefix" in \~/*) prefix="$HOME/${prefix#*/}" ;; esac

completions() {
    mkdir -p "$prefix/share/$2"
    "$tool" completions "$1" >"$prefix/share/$2/$3"
}

mkdir -p "$prefix/bin" "$prefix/share/doc/stubwright"
install -s -m 755 "$tool" "$prefix/bin/stubwright"
install -m 644 LICENSE "$prefix/share/doc/stubwright/LICENSE"
completions bash bash-completion/completions stubwright
completions zsh zsh/site-functions _stubwright
completions fish fish/vendor_completions.d stubwright.fish

# On Linux the tool carries libyaml, libcrypto and the C library, whose licences must go with it. These are Debian's.
notice() {
    if [ -f "$1" ]; then install -D -m 644 "$1" "$prefix/share/doc/stubwright/licenses/$2"; fi
}
notice /usr/share/doc/libyaml-dev/copyright libyaml
notice /usr/share/doc/libssl-dev/copyright openssl
notice /usr/share/doc/libc6-dev/copyright glibc
notice /usr/share/common-licenses/Apache-2.0 Apache-2.0
notice /usr/share/common-licenses/LGPL-2.1 LGPL-2.1
