#!/bin/sh
# Prints the krew manifest of a release archive.
set -eu

if [ $# -ne 3 ] || [ ! -f "$1" ]; then
    echo "Usage: krew-manifest.sh target/settle-VERSION.tar.gz ARCHIVE-URL HOMEPAGE" >&2
    exit 2
fi
folder=$(basename "$1" .tar.gz)
sum=$({ sha256sum || shasum -a 256; } <"$1" 2>/dev/null)

cat <<END
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: settle
spec:
  version: v${folder#settle-}
  homepage: "$3"
  shortDescription: Run five controllers once, or continuously
  description: |
    Installs containerd shims, runs kubeadm operations, benchmarks and tests,
    and keeps the history of batch queues, from your machine or in the cluster.
  caveats: |
    Needs Java 17 or later, in JAVA_HOME or on PATH.
    For completion, link bin/kubectl_complete-settle from the plugin's folder
    in krew's store into a folder on PATH.
  platforms:
    - selector:
        matchExpressions:
          - key: os
            operator: In
            values: [darwin, linux]
      uri: "$2"
      sha256: "${sum%% *}"
      files:
        - from: $folder/*
          to: .
      bin: bin/kubectl-settle
END
