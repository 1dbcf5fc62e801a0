package dev.settle.operation.model;

import java.util.Optional;
import java.util.stream.Stream;

/** A certificate that kubeadm renews. */
public enum LeafCertificate {
    API_SERVER("apiserver", "apiserver.crt", "kube-apiserver"),
    ETCD_CLIENT("apiserver-etcd-client", "apiserver-etcd-client.crt", "kube-apiserver"),
    KUBELET_CLIENT("apiserver-kubelet-client", "apiserver-kubelet-client.crt", "kube-apiserver"),
    FRONT_PROXY("front-proxy-client", "front-proxy-client.crt", "kube-apiserver"),
    ETCD_SERVER("etcd-server", "etcd/server.crt", "etcd"),
    ETCD_PEER("etcd-peer", "etcd/peer.crt", "etcd"),
    ETCD_HEALTH("etcd-healthcheck-client", "etcd/healthcheck-client.crt", ""),
    CONTROLLER_MANAGER("controller-manager.conf", "controller-manager.conf", "kube-controller-manager"),
    SCHEDULER("scheduler.conf", "scheduler.conf", "kube-scheduler"),
    ADMIN("admin.conf", "admin.conf", ""),
    SUPER_ADMIN("super-admin.conf", "super-admin.conf", "");

    private final String key;
    private final String file;
    private final String user;

    LeafCertificate(String key, String file, String user) {
        this.key = key;
        this.file = file;
        this.user = user;
    }

    public static Optional<LeafCertificate> named(String key) {
        return Stream.of(values()).filter(leaf -> leaf.key.equals(key)).findFirst();
    }

    /** As {@code kubeadm certs renew} names it. */
    public String key() {
        return key;
    }

    public boolean inKubeconfig() {
        return file.endsWith(".conf");
    }

    /** The key that signs it, within the folder of certificates. */
    public String authorityKey() {
        return isForEtcd() ? "etcd/ca.key" : this == FRONT_PROXY ? "front-proxy-ca.key" : "ca.key";
    }

    public boolean isForEtcd() {
        return key.contains("etcd");
    }

    public String path(String pkiFolder) {
        return (inKubeconfig() ? "/etc/kubernetes" : pkiFolder) + "/" + file;
    }

    /** The static pod that must restart to use it. */
    public Optional<String> user() {
        return Optional.of(user).filter(name -> !name.isEmpty());
    }
}
