package dev.settle.shim.agent;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Where each Kubernetes distribution keeps containerd. The plain one is last, since Docker brings its config too. */
enum Distro {
    K3S(
            "/var/lib/rancher/k3s/agent/etc/containerd/config.toml",
            "/run/k3s/containerd/containerd.sock",
            "k3s",
            "k3s-.+"),
    RKE2(
            "/var/lib/rancher/rke2/agent/etc/containerd/config.toml",
            "/run/k3s/containerd/containerd.sock",
            "rke2-agent",
            "rke2-server"),
    K0S("/etc/k0s/containerd.toml", "/run/k0s/containerd.sock", "k0sworker", "k0scontroller"),
    MICROK8S(
            "/var/snap/microk8s/current/args/containerd-template.toml",
            "/var/snap/microk8s/common/run/containerd.sock",
            "snap.microk8s.daemon-containerd"),
    PLAIN("/etc/containerd/config.toml", "/run/containerd/containerd.sock", "containerd");

    private final String config;
    private final String socket;
    private final String services;

    Distro(String config, String socket, String... services) {
        this.config = config;
        this.socket = socket;
        this.services = String.join("|", services);
    }

    /** A path that no distribution uses is a plain containerd's. */
    static Distro withConfig(String path) {
        return Arrays.stream(values())
                .filter(distro -> distro.config.equals(path))
                .findFirst()
                .orElse(PLAIN);
    }

    String config() {
        return config;
    }

    String socket() {
        return socket;
    }

    /** Patterns for the systemd service that runs containerd. The first is a plain name. */
    List<String> services() {
        return List.of(services.split("\\|", -1));
    }

    /** Whether the config is written anew from a template at every start. */
    boolean rendersConfig() {
        return this == K3S || this == RKE2;
    }

    /** How long a restart may take. Some services hold a whole control plane. */
    Duration patience() {
        return Duration.ofSeconds(this == PLAIN || this == MICROK8S ? 90 : 180);
    }
}
