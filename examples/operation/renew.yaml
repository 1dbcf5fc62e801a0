# Renews the certificates that have less than 90 days left, and leaves the others alone.
apiVersion: operator.kubeadm.x-k8s.io/v1alpha1
kind: Operation
metadata:
  name: renew
spec:
  renewCertificates:
    expiringWithinDays: 90
