package dev.settle.operation.agent;

import dev.settle.host.AtomicFiles;
import dev.settle.host.Host;
import dev.settle.operation.model.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Saves what it takes to put a node back as it was. It holds keys, so only root may read it. */
record Backup(Host host, Request request) implements NodeWork {
    private static final String ARCHIVE = "kubernetes.tar.gz";
    private static final String PARTIAL = ARCHIVE + ".partial";
    private static final String SNAPSHOT = "etcd.db";

    private static final List<String> SAVED =
            List.of("etc/kubernetes", "var/lib/kubelet/config.yaml", "var/lib/kubelet/kubeadm-flags.env");

    @Override
    public String check() throws IOException {
        Probe probe = new Probe(host);
        probe.require("tar");
        probe.requireFile("/etc/kubernetes", "for a backup");
        Optional<StaticPod> etcd = StaticPod.read(host, "etcd");
        if (etcd.isEmpty()) {
            return "/etc/kubernetes can be saved";
        }
        probe.require("kubectl");
        probe.requireFile(KubeadmUpgrade.ADMIN_CONF, "to take a snapshot of etcd");
        // etcd stops when its disk is full, and the snapshot is written there first.
        Path database = host.path(etcd.get().require("data-dir") + "/member/snap/db");
        if (Files.exists(database)) {
            for (Path place : List.of(database, host.path("/var/lib"))) {
                if (place.toFile().getUsableSpace() < 2 * Files.size(database)) {
                    throw new IOException(
                            "a snapshot of etcd needs twice its size to be free, in its own folder and in /var/lib");
                }
            }
        }
        return "/etc/kubernetes and etcd can be saved";
    }

    @Override
    public Report run(Journal journal) throws IOException {
        // An earlier backup is the one from before the work, and is never overwritten.
        String folder = journal.remember(
                "folder",
                () -> request.backups() + (host.has(request.backups() + "/" + ARCHIVE) ? "/" + request.id() : ""));
        String partial = folder + "/" + PARTIAL;
        AtomicFiles.privateFolder(host.path(folder));
        // Links are followed, since a saved link would save nothing. kubeadm keeps old copies of etcd under tmp.
        List<String> tar = new ArrayList<>(List.of("tar", "-czhf", partial, "--exclude=etc/kubernetes/tmp", "-C", "/"));
        for (String path : SAVED) {
            if (host.simulated() || host.has("/" + path)) {
                tar.add(path);
            }
        }
        String pki = Pki.of(host).folder();
        if (!pki.startsWith("/etc/kubernetes/")) {
            tar.add("." + pki);
        }
        journal.run("files", tar);
        Optional<StaticPod> etcd = StaticPod.read(host, "etcd");
        if (etcd.isPresent()) {
            journal.runAll("etcd", snapshot(etcd.get(), folder + "/" + SNAPSHOT));
        }
        if (host.has(partial)) {
            AtomicFiles.move(host.path(partial), host.path(folder + "/" + ARCHIVE));
        }
        if (etcd.isPresent()) {
            return Report.of("saved kubernetes.tar.gz and etcd.db in " + folder);
        }
        return Report.of("saved kubernetes.tar.gz in " + folder
                + (request.controlPlane() ? "; this node has no stacked etcd, so etcd was NOT backed up" : ""));
    }

    /** etcdctl is seldom on a node and always in etcd's image, where only the data folder is shared with the node. */
    private List<List<String>> snapshot(StaticPod etcd, String target) throws IOException {
        String inside = etcd.require("data-dir") + "/settle-snapshot.db";
        return List.of(
                List.of(
                        "kubectl",
                        "--kubeconfig=" + KubeadmUpgrade.ADMIN_CONF,
                        "--namespace=kube-system",
                        "exec",
                        "etcd-" + request.node(),
                        "--",
                        "etcdctl",
                        "--endpoints=" + etcd.require("listen-client-urls").split(",", -1)[0],
                        "--cacert=" + etcd.require("trusted-ca-file"),
                        "--cert=" + etcd.require("cert-file"),
                        "--key=" + etcd.require("key-file"),
                        "snapshot",
                        "save",
                        inside),
                List.of("mv", inside, target));
    }
}
