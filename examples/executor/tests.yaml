apiVersion: tests.testkube.io/v3
kind: Test
metadata:
  name: smoke
  labels:
    suite: example
spec:
  type: shell/script
  content:
    type: string
    data: |
      echo "checking $TARGET"
      test -s /data/fixture
      echo "all good"
  executionRequest:
    activeDeadlineSeconds: 120
    variables:
      TARGET:
        value: staging
    preRunScript: date > /data/fixture
    postRunScript: echo "cleaning up"
    jobTemplate: |
      spec:
        template:
          spec:
            containers:
            - name: "{{ .Name }}"
              resources:
                limits: {memory: 64Mi}
---
# Passes because its script fails: the pod cannot write to its own content.
apiVersion: tests.testkube.io/v3
kind: Test
metadata:
  name: read-only
  labels:
    suite: example
spec:
  type: shell/script
  content:
    type: string
    data: touch /data/test-content
  executionRequest:
    activeDeadlineSeconds: 120
    negativeTest: true
