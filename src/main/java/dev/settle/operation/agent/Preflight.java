package dev.settle.operation.agent;

import dev.settle.host.Host;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.Version;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Finds out, before anything is changed, whether a node has what the later commands need. */
record Preflight(Host host, Request request, Action.Preflight wanted) implements NodeWork {
    /** For three programs, and for the copies that are kept of the old ones. */
    private static final long ROOM = 400L * 1024 * 1024;

    @Override
    public String check() throws IOException {
        Probe probe = new Probe(host);
        for (String program : List.of("systemd-run", "timeout", "tar")) {
            probe.require(program);
        }
        Optional<Version> kubeadm = probe.version("kubeadm");
        Optional<Version> kubelet = probe.version("kubelet");
        if (request.controlPlane()) {
            probe.requireFile(KubeadmUpgrade.ADMIN_CONF, "by kubeadm on a control-plane node");
        }
        for (Action.Release release : wanted.releases()) {
            // A node that is ahead of an early hop takes no part in it.
            if (kubelet.filter(at -> release.version().orElse(at).isBefore(at)).isEmpty()) {
                Installer installer = new Installer(host, request, release);
                installer.check(Action.Release.KUBEADM);
                installer.check(Action.Release.KUBELET);
            }
        }
        if (!host.simulated()
                && wanted.releases().stream()
                        .anyMatch(release -> release.toInstall().isPresent())) {
            requireRoom(probe.require("kubelet"));
            requireRoom("/var/lib");
        }
        return "the agent runs" + kubeadm.map(at -> "; kubeadm is " + at).orElse("")
                + kubelet.map(at -> ", the kubelet " + at).orElse("");
    }

    private void requireRoom(String path) throws IOException {
        if (host.path(path).toFile().getUsableSpace() < ROOM) {
            throw new IOException("less than 400 MiB are free where " + path + " is");
        }
    }

    @Override
    public Report run(Journal journal) throws IOException {
        // Through systemd, to prove the way that every later command takes.
        journal.run("kubeadm-version", List.of("kubeadm", "version"));
        return Report.of(journal.recall("checked").orElseThrow());
    }
}
