#!/bin/sh
# Installs settle from a checkout, a git URL or a release archive. See docs/install.md.
set -eu

usage() {
    cat <<'END'
Usage: install.sh [--prefix DIR] [--from SOURCE] [--ref REF] [--jdk DIR]
       install.sh [--prefix DIR] --uninstall

  --prefix DIR    where to install (default: ~/.local); an earlier install there is upgraded
  --from SOURCE   a checkout, a git URL, or a release archive as a file, URL or unpacked folder
                  (default: the folder that this script is in)
  --ref REF       the branch or tag to take from a git URL
  --jdk DIR       the JDK to make settle's own Java runtime from (default: the newest one found)
  --uninstall     remove what this script installed
END
}

# What settle and its libraries use. A module that the JDK does not have is left out.
modules='java.base java.logging java.management java.naming java.net.http java.security.jgss java.security.sasl java.sql
    java.xml jdk.crypto.ec jdk.httpserver jdk.jfr jdk.net jdk.unsupported'
launchers='settle kubectl-settle kubectl_complete-settle'
completions='share/bash-completion/completions/settle share/zsh/site-functions/_settle
    share/fish/vendor_completions.d/settle.fish'

say() { printf '%s\n' "$*" >&2; }
die() { say "install.sh: $1" && exit "${2:-1}"; }
need() { command -v "$1" >/dev/null || die "$1 is needed to $2, and is not on PATH"; }

# quietly WHAT COMMAND...: shows the command's output only if it fails.
quietly() {
    what=$1
    shift
    "$@" >"$work/log" 2>&1 </dev/null || { tail -n 40 "$work/log" >&2 && die "could not $what"; }
}

# Leaves the source in the folder $from.
fetch() {
    case $from in
    http://*.tar.gz | https://*.tar.gz)
        need curl "download $from"
        quietly "download $from" curl -fsSL -o "$work/archive.tar.gz" "$from"
        from=$work/archive.tar.gz
        ;;
    *://* | *@*:* | *.git)
        if [ ! -f "$from/pom.xml" ]; then
            need git "clone $from"
            say "Cloning $from"
            quietly "clone $from" git clone --depth 1 ${ref:+--branch "$ref"} -- "$from" "$work/checkout"
            from=$work/checkout ref=
        fi
        ;;
    esac
    [ -z "$ref" ] || die "--ref goes with a git URL, and $from is not one" 2
}

# Turns $from into an unpacked release archive.
unpack() {
    if [ -f "$from/pom.xml" ]; then
        need mvn "build settle"
        say "Building settle (the first build downloads its libraries)"
        quietly "build settle" mvn -B -f "$from/pom.xml" -Dmaven.test.skip=true package
        from=$from/target/settle-$(sed -n 's,^  <version>\(.*\)</version>$,\1,p' "$from/pom.xml").tar.gz
    fi
    if [ -f "$from" ]; then
        mkdir "$work/archive"
        quietly "unpack $from" tar -xzf "$from" -C "$work/archive"
        for folder in "$work"/archive/*; do [ ! -f "$folder/lib/settle/settle.jar" ] || from=$folder; done
    fi
    [ -f "$from/lib/settle/settle.jar" ] || die "$from is not a checkout of settle or a release archive" 2
}

# Prints the major version of the JDK in a folder, or 0 if there is none that can make a runtime.
major() {
    if [ -x "$1/bin/jlink" ] && [ -f "$1/release" ]; then
        sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" | grep . && return
    fi
    echo 0
}

newest_jdk() {
    best=16
    on_path=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
        "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/.sdkman/candidates/java/* \
        /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
        version=$(major "$home")
        if [ "$version" -gt "$best" ]; then best=$version jdk=$home; fi
    done
}

# Fails if the JDK cannot link, as some distributions' cannot without a package of their own.
link_runtime() {
    say "Making a Java $(major "$jdk") runtime from $jdk"
    available=$("$jdk/bin/java" --list-modules)
    wanted=
    for module in $modules; do
        case $available in *"$module@"*) wanted=$wanted${wanted:+,}$module ;; esac
    done
    "$jdk/bin/jlink" -J-XX:TieredStopAtLevel=1 --add-modules "$wanted" --no-header-files --no-man-pages \
        --output "$new/runtime" >&2 || return
    # The same certificate authorities as the JDK trusts, including any that were added to it.
    cp -fL "$jdk/lib/security/cacerts" "$new/runtime/lib/security/cacerts"
}

# Lets picocli into Java 25's start-up cache. See Modernise.java25.
modernise() {
    for jar in "$new"/picocli-*.jar; do
        cp "$jar" "$work/modern.jar"
        quietly "prepare ${jar##*/}" "$jdk/bin/java" -XX:TieredStopAtLevel=1 -cp "$jar" --source 25 \
            "$from/lib/settle/Modernise.java25" "$work/modern.jar"
        mv "$work/modern.jar" "$jar"
    done
}

# Rehearses the common commands, with no cluster, and keeps the loaded classes for later starts.
train() {
    say "Making the start-up cache"
    java=$lib/runtime/bin/java
    if [ "$(major "$jdk")" -ge 25 ]; then
        cache=settle.aot record=-XX:AOTCacheOutput
    else
        cache=settle.jsa record=-XX:ArchiveClassesAtExit
        "$java" -Xshare:dump >/dev/null 2>&1 || :
    fi
    if "$java" "@$lib/jvm.options" "$record=$work/$cache" -cp "$lib/settle.jar" dev.settle.cli.Rehearsal \
        >"$work/log" 2>&1 </dev/null && [ -f "$work/$cache" ]; then
        chmod 644 "$work/$cache"
        mv "$work/$cache" "$lib/$cache"
    else
        tail -n 5 "$work/log" >&2
        say "warning: there is no start-up cache; settle works without it, but starts more slowly"
    fi
}

# put FILE PLACE MODE: by renaming, so that a launcher that is running is not changed under its shell.
put() {
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2.new"
    chmod "$3" "$2.new"
    mv -f "$2.new" "$2"
}

install() {
    for name in $launchers; do
        if [ -e "$prefix/bin/$name" ] && ! grep -q 'lib/settle' "$prefix/bin/$name"; then
            die "$prefix/bin/$name is another program; remove it, or choose another --prefix" 2
        fi
    done
    if [ -n "$jdk" ] && [ "$(major "$jdk")" -lt 17 ]; then die "$jdk is not a JDK of version 17 or later" 2; fi
    mkdir -p "$prefix/lib" "$prefix/bin" || die "cannot write to $prefix; choose another --prefix" 2
    # Beside the install, so that the finished tree is renamed into place.
    work=$(mktemp -d "$prefix/lib/.settle-XXXXXX")
    trap 'rm -rf "$work"' EXIT
    trap 'exit 130' INT TERM HUP
    fetch
    unpack
    # Each version knows best how it is installed.
    if ! cmp -s "$0" "$from/install.sh"; then
        sh "$from/install.sh" --prefix "$prefix" ${jdk:+--jdk "$jdk"}
        return
    fi

    new=$work/settle
    mkdir "$new"
    cp "$from"/lib/settle/*.jar "$from/lib/settle/jvm.options" "$from/install.sh" "$new/"
    [ -n "$jdk" ] || newest_jdk
    if [ -z "$jdk" ] || ! link_runtime; then
        rm -rf "$new/runtime"
        say "warning: no JDK could make a runtime, so settle will use the Java in JAVA_HOME or on PATH"
    elif [ "$(major "$jdk")" -eq 25 ]; then
        modernise
    fi
    mkdir -p "$work/trial/bin" "$work/trial/lib"
    cp "$from/bin/settle" "$work/trial/bin/"
    ln -s "$new" "$work/trial/lib/settle"
    quietly "start settle, which needs Java 17 or later" sh "$work/trial/bin/settle" --version

    [ ! -d "$lib" ] || mv "$lib" "$work/old"
    mv "$new" "$lib"
    for name in $launchers; do put "$from/bin/settle" "$prefix/bin/$name" 755; done
    for file in $completions; do
        case $file in *bash*) shell=bash ;; *zsh*) shell=zsh ;; *) shell=fish ;; esac
        put "$from/completions/settle.$shell" "$prefix/$file" 644
    done
    [ ! -d "$lib/runtime" ] || train

    say "Installed $("$prefix/bin/settle" --version) in $prefix"
    case :$PATH: in
    *":$prefix/bin:"*) ;;
    *) say "To run it as 'settle' or 'kubectl settle':  export PATH=\"$prefix/bin:\$PATH\"" ;;
    esac
}

uninstall() {
    [ -f "$lib/settle.jar" ] || die "settle is not installed in $prefix" 2
    for name in $launchers; do rm -f "$prefix/bin/$name"; done
    for file in $completions; do rm -f "$prefix/$file"; done
    rm -rf "$lib"
    say "Removed settle from $prefix"
}

main() {
    from=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
    prefix=${HOME:+$HOME/.local} ref='' jdk='' action=install
    # The installed copy of this script looks after the install that it is part of.
    case $from in */lib/settle) prefix=${from%/lib/settle} ;; esac
    while [ $# -gt 0 ]; do
        case $1 in
        --*=*) option=${1%%=*} value=${1#*=} && shift && set -- "$option" "$value" "$@" && continue ;;
        --prefix | --from | --ref | --jdk) [ -n "${2:-}" ] || die "$1 needs a value" 2 ;;
        esac
        case $1 in
        --prefix) prefix=$2 && shift ;;
        --from) from=$2 && shift ;;
        --ref) ref=$2 && shift ;;
        --jdk) jdk=$2 && shift ;;
        --uninstall) action=uninstall ;;
        -h | --help) usage && exit ;;
        *) usage >&2 && die "unknown option $1" 2 ;;
        esac
        shift
    done
    case $prefix in
    '') die "HOME is not set, so say where with --prefix" 2 ;;
    *:*) die "Java cannot run from a folder with a colon in its name: $prefix" 2 ;;
    /*) ;;
    *) prefix=$PWD/$prefix ;;
    esac
    prefix=${prefix%/}
    lib=$prefix/lib/settle
    if [ "$action" = install ]; then install; else uninstall; fi
}

main "$@"
