# Two jobs in the queue research: one that ends at once, and a suspended one that no node could hold.
#
#   settle apply -f examples/queue/jobs.yaml
#   settle queue why too-large
#   settle queue sync --collect
#   settle queue jobs
apiVersion: batch/v1
kind: Job
metadata:
  name: quick
  annotations:
    scheduling.volcano.sh/queue-name: research
    # With --collect, it is deleted as soon as its end is stored.
    paddleflow/job-ttl-seconds: "0"
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox:1.37
          command: [sleep, "1"]
          resources:
            requests: {cpu: 50m, memory: 16Mi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: too-large
  annotations:
    scheduling.volcano.sh/queue-name: research
spec:
  suspend: true
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox:1.37
          command: [sleep, "1"]
          resources:
            limits: {nvidia.com/gpu: 16}
