#!/bin/sh
# Builds settle and tours its five features in a sandbox of their own: a real API server with simulated nodes.
# It touches no cluster of yours, and downloads only packages. With SETTLE='kubectl settle' it uses that and builds nothing.
set -eu
examples=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

if [ -z "${SETTLE:-}" ]; then
    prefix=$examples/../target/quickstart
    mkdir -p "$prefix"
    prefix=$(cd "$prefix" && pwd)
    "$examples/../install.sh" --prefix "$prefix"
    PATH=$prefix/bin:$PATH
    SETTLE=settle
fi

work=$(mktemp -d)
export XDG_STATE_HOME="$work/state"
server=
finish() {
    [ -z "$server" ] || kill "$server"
    $SETTLE sandbox down >/dev/null 2>&1 || :
    cd / && rm -rf "$work"
}
trap finish EXIT
trap 'exit 130' INT TERM HUP
cp -R "$examples" "$work/examples"
cd "$work"

title() { printf '\n\n=== %s\n' "$1"; }
run() {
    printf '\n$ %s %s\n' "$SETTLE" "$*"
    $SETTLE "$@"
}

# A stand-in for a shim's release, and for a chat room that webhooks post to.
echo 'not a real shim' >containerd-shim-demo-v2
tar -czf shim.tar.gz containerd-shim-demo-v2
mkfifo address
java examples/quickstart/LocalServer.java shim.tar.gz chat.txt >address &
server=$!
read -r url sha256 <address

title 'A sandbox of five nodes'
run sandbox up --nodes 5

title 'Webhooks: one that hears of everything below'
cat >chat.yaml <<END
apiVersion: executor.testkube.io/v1
kind: Webhook
metadata: {name: chat, namespace: settle-system}
spec:
  uri: $url/chat
  events: [end-shim-success, end-operation-success, end-benchmark-success]
  payloadTemplate: |
    {"text": {{ toJson .Type_ }}}
END
run controller install --crds-only --sandbox
run apply -f chat.yaml --sandbox

title 'Shims: plan, then roll out, two nodes at a time'
set -- demo-v2 --url "$url/shim.tar.gz" --sha256 "$sha256" -l kubernetes.io/os=linux --max-update 2 --sandbox
run shim install "$@" --dry-run
run shim install "$@"
run shim status demo-v2 --sandbox

title 'Operations: drain each worker, restart its containerd, and bring it back'
run operation apply -f examples/operation/workflow.yaml --sandbox
run operation status restart-containerd --sandbox

title 'Benchmarks and tests: the sandbox runs no containers, so these are simulated'
run kubebench run -f examples/kubebench/checksum.yaml --sandbox
run executor run -f examples/executor --sandbox

title 'Queues: why a job waits'
run apply -f examples/queue/jobs.yaml --sandbox
run queue why too-large --sandbox
run queue nodes --sandbox

title 'Everything that settle manages, and what the webhook was told'
run status -A --sandbox
printf '\n$ cat chat.txt\n'
cat chat.txt

run shim uninstall demo-v2 --sandbox
printf '\nThat was the tour. The sandbox is being removed; "%s sandbox up" starts one that stays.\n' "$SETTLE"
