# The Spin runtime on every node labelled spin=true, two nodes at a time.
apiVersion: runtime.spinkube.dev/v1alpha1
kind: Shim
metadata:
  name: spin-v2
spec:
  nodeSelector:
    spin: "true"
  fetchStrategy:
    platforms:
      # Put your release's URLs here, each with the archive's sha256.
      - os: linux
        arch: amd64
        location: https://downloads.example.com/containerd-shim-spin-v2-linux-x86_64.tar.gz
      - os: linux
        arch: arm64
        location: https://downloads.example.com/containerd-shim-spin-v2-linux-aarch64.tar.gz
  containerdRuntimeOptions:
    SystemdCgroup: "true"
  runtimeClass:
    name: spin
    handler: spin-v2
  rolloutStrategy:
    type: rolling
    rolling:
      maxUpdate: 2
