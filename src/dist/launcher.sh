#!/bin/sh
# Starts settle. This file is installed as settle, kubectl-settle and kubectl_complete-settle.

case ${0##*/} in
kubectl_complete-*)
    name='kubectl settle'
    set -- __complete "$@"
    ;;
kubectl-*) name='kubectl settle' ;;
*) name=settle ;;
esac

self=$0
while :; do
    case $self in */*) ;; *) self=./$self ;; esac
    [ -L "$self" ] || break
    target=$(readlink "$self")
    case $target in
    /*) self=$target ;;
    *) self=${self%/*}/$target ;;
    esac
done
lib=${self%/*}/../lib/settle

if [ ! -f "$lib/settle.jar" ]; then
    echo "settle: $lib/settle.jar is missing; link to this file instead of copying it, or install again" >&2
    exit 4
fi

if [ -x "$lib/runtime/bin/java" ]; then
    java=$lib/runtime/bin/java
else
    java=${JAVA_HOME:+$JAVA_HOME/bin/}java
    if ! command -v "$java" >/dev/null; then
        echo "settle: cannot find $java; install Java 17 or later, or set JAVA_HOME" >&2
        exit 4
    fi
fi

# install.sh makes one of these caches. The JVM starts without one that no longer fits.
if [ -f "$lib/settle.aot" ]; then
    cache=-XX:AOTCache=$lib/settle.aot
elif [ -f "$lib/settle.jsa" ]; then
    cache=-XX:SharedArchiveFile=$lib/settle.jsa
else
    cache=-Xshare:auto
fi

# In the C locale Java on Linux cannot read an argument, or open a file, whose name is not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
C | POSIX) if [ -d /usr/lib/locale/C.utf8 ] || [ -d /usr/lib/locale/C.UTF-8 ]; then export LC_ALL=C.UTF-8; fi ;;
esac

# Java cannot tell whether standard error is a terminal, or how wide. A new one may have no size yet.
columns=0
if [ -t 2 ] && [ "${TERM:-}" != dumb ]; then
    columns=$(stty size <&2 2>/dev/null)
    columns=${columns#* }
    [ "${columns:-0}" -gt 0 ] || columns=80
fi

set -f
# shellcheck disable=SC2086 # SETTLE_JAVA_OPTS is a list of words.
exec "$java" "@$lib/jvm.options" "$cache" "-Dsettle.name=$name" "-Dsettle.columns=$columns" \
    ${SETTLE_JAVA_OPTS:-} -jar "$lib/settle.jar" "$@"
