# The queue that jobs.yaml names, for a cluster that has Volcano.
#
#   settle apply -f examples/queue/queue.yaml
#   settle queue status research
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata:
  name: research
spec:
  capability: {cpu: 8, nvidia.com/gpu: 4}
