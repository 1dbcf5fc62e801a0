# Restarts containerd on each worker in turn, with its pods out of the way.
apiVersion: operator.kubeadm.x-k8s.io/v1alpha1
kind: Operation
metadata:
  name: restart-containerd
spec:
  custom:
    workflow:
      - metadata:
          name: workers
        spec:
          nodeSelector:
            matchExpressions:
              - {key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}
          template:
            spec:
              commands:
                - kubectlDrain: {}
                - exec:
                    command: [systemctl, restart, containerd]
                    timeoutSeconds: 120
                - wait: {seconds: 1, nodeReady: true}
                - kubectlUncordon: {}
