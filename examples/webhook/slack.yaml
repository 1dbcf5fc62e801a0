# Tells Slack when any work fails, and when a test recovers. In settle-system it hears the whole cluster.
#
#   kubectl -n settle-system create secret generic slack --from-literal=url=YOUR_INCOMING_WEBHOOK_URL
#   settle apply -f examples/webhook/slack.yaml
apiVersion: executor.testkube.io/v1
kind: Webhook
metadata:
  name: slack
  namespace: settle-system
spec:
  uri: '{{ .Config.url }}'
  events:
    - end-shim-failed
    - end-operation-failed
    - end-benchmark-failed
    - end-job-failed
    - become-test-down
    - become-test-up
  config:
    url:
      secret: {name: slack, key: url}
  payloadTemplate: |
    {"text": {{ toJson .Work.Summary }}}
