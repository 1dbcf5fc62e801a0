package dev.settle.operation.agent;

import dev.settle.host.AtomicFiles;
import dev.settle.host.Host;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.Command;
import dev.settle.operation.model.Report;
import dev.settle.operation.model.Version;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** {@code kubeadm upgrade apply} on the first control-plane node, and {@code kubeadm upgrade node} on any other. */
record KubeadmUpgrade(Host host, Request request, Action.Kubeadm kubeadm) implements NodeWork {
    static final String ADMIN_CONF = "/etc/kubernetes/admin.conf";

    private boolean applies() {
        return request.command().type() == Command.Type.UPGRADE_APPLY;
    }

    @Override
    public String check() throws IOException {
        Probe probe = new Probe(host);
        String program = probe.require("kubeadm");
        if (applies()) {
            probe.requireFile(ADMIN_CONF, "by kubeadm upgrade apply");
        }
        Optional<Version> wanted = kubeadm.version();
        if (wanted.isEmpty()) {
            return "kubeadm is in place";
        } else if (request.dryRun()) {
            return applies() ? rehearse(probe, program, wanted.get()) : "kubeadm is in place";
        }
        Version installed = probe.version("kubeadm", program).orElse(wanted.get());
        if (installed.isBefore(wanted.get())) {
            throw new IOException("kubeadm is " + installed + " and cannot upgrade to " + wanted.get());
        }
        return "kubeadm is " + installed;
    }

    /** Only the new kubeadm can judge an upgrade, so a copy of it is fetched, asked and removed. */
    private String rehearse(Probe probe, String program, Version wanted) throws IOException {
        Action.Release source = request.kubeadm();
        Version server =
                Version.find(Objects.requireNonNullElse(request.server(), "")).orElse(wanted);
        if (wanted.minor() > server.minor() + 1) {
            return "not checked: kubeadm can judge " + wanted + " only after the hop before it";
        } else if (probe.version("kubeadm", program).filter(wanted::equals).isPresent()) {
            probe.ask(kubeadm.plan(program, wanted.toString()));
        } else if (source == null || source.packageManager() != null || source.local()) {
            return "not checked: kubeadm " + wanted + " is not installed yet";
        } else {
            String copy = program + ".settle-rehearsal";
            try {
                new Installer(host, request, source).fetch("kubeadm", wanted, copy);
                probe.ask(kubeadm.plan(copy, wanted.toString()));
            } finally {
                AtomicFiles.delete(host.path(copy));
            }
        }
        return "kubeadm upgrade plan " + wanted + " passed";
    }

    @Override
    public Report run(Journal journal) throws IOException {
        Optional<Version> version = kubeadm.version();
        if (applies()) {
            version = version.isPresent() ? version : new Probe(host).version("kubeadm");
            String name = version.map(Version::toString).orElse("VERSION-OF-KUBEADM");
            journal.run("plan", kubeadm.plan("kubeadm", name));
            journal.run("apply", kubeadm.apply(name));
        } else {
            journal.run("node", kubeadm.node());
        }
        if (kubeadm.dryRun()) {
            return Report.of("kubeadm's dry run passed");
        }
        return request.controlPlane()
                ? Report.of("the node's control plane is upgraded", version)
                : Report.of("the kubelet's configuration is upgraded");
    }
}
