# Three copies of a Job, awaited, measured and deleted. A pod of settle's own image creates them, with the rights of
# the service account below; `settle kubebench render --rbac` prints the Role for any benchmark.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: writers
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: writers
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, list, watch, delete]}
  - {apiGroups: [""], resources: [pods, events], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [argoproj.io], resources: [workflowtaskresults], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: writers
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: writers}
subjects:
  - {kind: ServiceAccount, name: writers}
---
apiVersion: kubeflow.org/v1alpha2
kind: KubebenchJob
metadata:
  name: writers
spec:
  serviceAccountName: writers
  arguments:
    parameters:
      - {name: megabytes, value: "32"}
  metrics:
    - {name: slowest_seconds, pattern: 'real ([0-9.]+)', unit: s, better: lower, combine: max}
  tasks:
    - name: write
      inputs:
        parameters:
          - name: megabytes
      resource:
        options:
          numCopies: 3
          autoWatch: {timeout: 5m}
          autoDelete: true
        manifest: |
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: writer
          spec:
            backoffLimit: 0
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: dd
                    image: busybox:1.37
                    command: [time, -p, dd, if=/dev/zero, of=/tmp/data, bs=1M, "count={{inputs.parameters.megabytes}}", conv=fsync]
