# What the start-up cache is recorded with: one object of each feature. Nothing here is fetched, run or called.
apiVersion: runtime.spinkube.dev/v1alpha1
kind: Shim
metadata: {name: rehearsal}
spec:
  nodeSelector: {kubernetes.io/os: linux}
  fetchStrategy:
    platforms:
      - {os: linux, arch: amd64, location: "https://example.invalid/shim.tar.gz"}
      - {os: linux, arch: arm64, location: "https://example.invalid/shim.tar.gz"}
  runtimeClass: {name: rehearsal, handler: rehearsal}
  rolloutStrategy: {type: recreate}
---
apiVersion: operator.kubeadm.x-k8s.io/v1alpha1
kind: Operation
metadata: {name: rehearsal}
spec:
  custom:
    workflow:
      - metadata: {name: all}
        spec:
          template:
            spec:
              commands:
                - pass: {}
---
apiVersion: kubeflow.org/v1alpha2
kind: KubebenchJob
metadata: {name: rehearsal}
spec:
  tasks:
    - name: run
      container: {image: rehearsal, command: [rehearse]}
---
apiVersion: executor.testkube.io/v1
kind: Executor
metadata: {name: rehearsal}
spec: {executor_type: container, image: rehearsal, types: [rehearsal/test]}
---
apiVersion: tests.testkube.io/v3
kind: Test
metadata: {name: rehearsal}
spec: {type: rehearsal/test}
---
apiVersion: executor.testkube.io/v1
kind: Webhook
metadata: {name: rehearsal}
spec: {uri: "https://example.invalid/", events: [end-test], selector: matches=nothing}
