# One test for each way in which a run can end on a real node. The Executor is the one in examples/executor.
apiVersion: executor.testkube.io/v1
kind: Executor
metadata: {name: runner}
spec:
  image: busybox:1.37
  args: [<placeholder>]
  types: [runner/script]
---
apiVersion: tests.testkube.io/v3
kind: Test
metadata: {name: fails}
spec:
  type: shell/script
  content: {type: string, data: 'echo "token $TOKEN, price $PRICE"; exit 3'}
  executionRequest:
    postRunScript: echo tidied
    variables:
      TOKEN: {type: secret, value: hunter2}
      PRICE: {value: $$5 $(CI)}
---
apiVersion: tests.testkube.io/v3
kind: Test
metadata: {name: out-of-memory}
spec:
  type: shell/script
  content: {type: string, data: exec tail /dev/zero}
  executionRequest:
    negativeTest: true
    jobTemplate: |
      spec: {template: {spec: {containers: [{name: "{{ .Name }}", resources: {limits: {memory: 32Mi}}}]}}}
---
apiVersion: tests.testkube.io/v3
kind: Test
metadata: {name: too-slow}
spec:
  type: shell/script
  content: {type: string, data: "trap 'exit 0' TERM; echo started; sleep 600 & wait"}
  executionRequest:
    activeDeadlineSeconds: 20
---
apiVersion: tests.testkube.io/v3
kind: Test
metadata: {name: sidecar}
spec:
  type: shell/script
  content: {type: string, data: echo done}
  executionRequest:
    jobTemplate: |
      spec: {template: {spec: {containers: [{name: proxy, image: "{{ .Image }}", command: [sleep, "600"]}]}}}
---
apiVersion: tests.testkube.io/v3
kind: Test
metadata: {name: bad-image}
spec:
  type: shell/script
  executionRequest: {image: Not/An:Image!}
---
apiVersion: tests.testkube.io/v3
kind: Test
metadata: {name: no-command}
spec:
  type: shell/script
  executionRequest: {command: [/missing]}
---
# The content stands in for Testkube's runner: it reports a failure and exits 0.
apiVersion: tests.testkube.io/v3
kind: Test
metadata: {name: runner}
spec:
  type: runner/script
  content:
    type: string
    data: |
      #!/bin/sh
      case "$1" in *'"args":["<placeholder>"]'*) echo '{"type":"line","content":"got its JSON"}' ;; esac
      echo '{"type":"result","result":{"status":"failed","errorMessage":"2 of 9 checks failed"}}'
  executionRequest:
    jobTemplate: |
      spec:
        template:
          spec:
            containers:
            - name: "{{ .Name }}"
              volumeMounts: [{name: test-files, mountPath: /bin/runner, subPath: test-content}]
