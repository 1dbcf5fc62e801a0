# Runs a Test's content as a shell script. The script's exit code is the verdict.
apiVersion: executor.testkube.io/v1
kind: Executor
metadata:
  name: shell
spec:
  executor_type: container
  image: busybox:1.37
  command: [sh, -e, /data/test-content]
  types: [shell/script]
