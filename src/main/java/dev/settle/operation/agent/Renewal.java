package dev.settle.operation.agent;

import dev.settle.cluster.Json;
import dev.settle.host.AtomicFiles;
import dev.settle.host.Causes;
import dev.settle.host.Host;
import dev.settle.operation.model.Action;
import dev.settle.operation.model.LeafCertificate;
import dev.settle.operation.model.Report;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Renews certificates, restarts what uses them, and looks at what the API server then presents.
 *
 * @param mark goes on the restarted pods
 */
record Renewal(Host host, Action.Renew renew, String mark) implements NodeWork {
    private static final Duration GLANCE = Duration.ofSeconds(1);
    private static final int GLANCES = 300;
    /** Has a file for each certificate from before its renewal until it is in use: a fresh one may not be. */
    private static final String UNFINISHED = Request.JOURNALS + "/unfinished-renewals/";

    @Override
    public String check() throws IOException {
        Probe probe = new Probe(host);
        Pki pki = Pki.of(host);
        probe.require("kubeadm");
        probe.requireFile(pki.folder() + "/ca.key", "to sign; kubeadm cannot renew for an external authority");
        Map<LeafCertificate, String> due = due(pki);
        return (due.isEmpty() ? "no certificate is due" : "due: " + names(due.keySet())) + signedElsewhere(pki);
    }

    private String signedElsewhere(Pki pki) throws IOException {
        Set<LeafCertificate> foreign = new TreeSet<>();
        for (LeafCertificate leaf : LeafCertificate.values()) {
            if (renew.everything() && !pki.canRenew(leaf) && pki.read(leaf).isPresent()) {
                foreign.add(leaf);
            }
        }
        return foreign.isEmpty() ? "" : "; NOT renewed, being signed elsewhere: " + names(foreign);
    }

    /** The certificates to renew, with their serial numbers. */
    private Map<LeafCertificate, String> due(Pki pki) throws IOException {
        Map<LeafCertificate, String> due = new TreeMap<>();
        Integer days = renew.expiringWithinDays();
        for (LeafCertificate leaf : LeafCertificate.values()) {
            boolean named = renew.commands().contains(leaf.key());
            Optional<X509Certificate> found = named || renew.everything() ? pki.read(leaf) : Optional.empty();
            if (found.isPresent()) {
                boolean fresh = days != null
                        && !host.has(UNFINISHED + leaf.key())
                        && expiry(found.get()).isAfter(Instant.now().plus(Duration.ofDays(days)));
                if (named && !pki.canRenew(leaf)) {
                    throw new IOException(leaf.key() + " is signed elsewhere, so kubeadm cannot renew it");
                } else if (!fresh && pki.canRenew(leaf)) {
                    due.put(leaf, found.get().getSerialNumber().toString());
                }
            } else if (host.simulated() && (named || renew.everything())) {
                due.put(leaf, "");
            } else if (named) {
                throw new IOException("this node has no certificate " + leaf.key());
            }
        }
        return due;
    }

    @Override
    public Report run(Journal journal) throws IOException {
        Pki pki = Pki.of(host);
        Map<LeafCertificate, String> before = new TreeMap<>();
        Json.strings(Json.parse(journal.remember("due", () -> Json.text(Json.tree(due(pki))))))
                .forEach((leaf, serial) -> before.put(LeafCertificate.valueOf(leaf), serial));
        if (before.isEmpty()) {
            return Report.of("no certificate is due" + signedElsewhere(pki));
        }
        Stream<String> names = renew.everything() && renew.expiringWithinDays() == null
                ? Stream.of(Action.Renew.ALL)
                : before.keySet().stream().map(LeafCertificate::key);
        for (LeafCertificate leaf : host.simulated() ? Set.<LeafCertificate>of() : before.keySet()) {
            AtomicFiles.write(host.path(UNFINISHED + leaf.key()), "", AtomicFiles.PRIVATE);
        }
        journal.runAll("renew", names.map(Action.Renew::argv).toList());
        if (host.simulated()) {
            return Report.of("would renew " + names(before.keySet()));
        }
        Instant expiry = confirmOnDisk(pki, before);
        List<String> restarted = restartUsers(before.keySet());
        String served = "";
        if (before.containsKey(LeafCertificate.API_SERVER) && pki.apiServer().isPresent()) {
            served = "; the API server presents one that expires at "
                    + expiry(confirmServed(pki, pki.apiServer().get()));
        }
        for (LeafCertificate leaf : before.keySet()) {
            AtomicFiles.delete(host.path(UNFINISHED + leaf.key()));
        }
        String message = "renewed " + names(before.keySet()) + " until " + expiry + served + signedElsewhere(pki);
        return new Report(message, null, null, restarted, false);
    }

    /** kubeadm can pass over a certificate and still succeed. Returns the earliest new expiry. */
    private static Instant confirmOnDisk(Pki pki, Map<LeafCertificate, String> before) throws IOException {
        List<Instant> expiries = new ArrayList<>();
        for (Map.Entry<LeafCertificate, String> old : before.entrySet()) {
            expiries.add(pki.read(old.getKey())
                    .filter(now -> !now.getSerialNumber().toString().equals(old.getValue()))
                    .map(Renewal::expiry)
                    .orElseThrow(
                            () -> new IOException("kubeadm left " + old.getKey().key() + " as it was")));
        }
        return Collections.min(expiries);
    }

    private List<String> restartUsers(Set<LeafCertificate> renewed) throws IOException {
        List<String> restarted = new ArrayList<>();
        for (String name : renewed.stream()
                .flatMap(leaf -> leaf.user().stream())
                .distinct()
                .sorted()
                .toList()) {
            Optional<StaticPod> pod = StaticPod.read(host, name);
            if (pod.isPresent()) {
                host.log("restarting " + name);
                pod.get().restart(mark);
                restarted.add(name);
            }
        }
        return restarted;
    }

    private X509Certificate confirmServed(Pki pki, StaticPod apiServer) throws IOException {
        X509Certificate renewed = pki.read(LeafCertificate.API_SERVER).orElseThrow();
        String problem = "";
        for (int glance = 0; glance < GLANCES; glance++) {
            host.pause(GLANCE);
            try {
                X509Certificate served = pki.served(apiServer);
                if (served.equals(renewed)) {
                    return served;
                }
                problem = "it presents one that expires at " + expiry(served);
            } catch (IOException e) {
                problem = Causes.of(e);
            }
        }
        throw new IOException("the API server did not come back with the renewed certificate: " + problem);
    }

    @SuppressWarnings("JavaUtilDate") // The certificate API has nothing else.
    private static Instant expiry(X509Certificate certificate) {
        return certificate.getNotAfter().toInstant();
    }

    private static String names(Set<LeafCertificate> leaves) {
        return leaves.stream().map(LeafCertificate::key).collect(Collectors.joining(", "));
    }
}
