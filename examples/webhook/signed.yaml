# Sends the default JSON for every test of one team, with Standard Webhooks signatures.
#
#   kubectl create secret generic signing --from-literal=key="whsec_$(openssl rand -base64 32)"
#   settle apply -f examples/webhook/signed.yaml
apiVersion: executor.testkube.io/v1
kind: WebhookTemplate
metadata:
  name: collector
spec:
  uri: '{{ .Config.collector }}?team={{ urlquery .Config.team }}'
  events: [start-test, end-test]
  signingSecret: {name: signing, key: key}
  parameters:
    - {name: collector, default: 'http://127.0.0.1:8080/hook'}
    - {name: team, required: true, pattern: '^[a-z]+$'}
---
apiVersion: executor.testkube.io/v1
kind: Webhook
metadata:
  name: web-tests
spec:
  webhookTemplateRef: {name: collector}
  selector: team=web
  config:
    team: {value: web}
