# Upgrades the control plane, and then the workers two at a time, one zone after another.
# Rehearse it with: settle operation apply --sandbox -f examples/operation/upgrade.yaml
apiVersion: operator.kubeadm.x-k8s.io/v1alpha1
kind: Operation
metadata:
  name: upgrade
spec:
  upgrade:
    kubernetesVersion: v1.35.0
  workers:
    concurrency: 2
    topologyKey: topology.kubernetes.io/zone
  drain:
    timeout: 15m
    deleteEmptyDirData: true
    # Training jobs are left to finish.
    waitFor:
      matchExpressions:
        - {key: training.kubeflow.org/job-name, operator: Exists}
