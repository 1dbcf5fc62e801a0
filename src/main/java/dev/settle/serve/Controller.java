package dev.settle.serve;

import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Permission;
import dev.settle.reconcile.Permission.Scope;
import dev.settle.reconcile.engine.Access;
import dev.settle.reconcile.engine.Continuous;
import dev.settle.reconcile.engine.Leases;
import dev.settle.reconcile.engine.Settings;
import dev.settle.serve.Log.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/**
 * {@code settle controller serve}.
 *
 * @param identity the name that this process holds Leases under
 * @param port empty for the usual one
 * @param inCluster whether it runs in a pod, and so listens on every address and guards its metrics
 */
public record Controller(
        Api api,
        Selection selection,
        Settings settings,
        Ref lease,
        String identity,
        OptionalInt port,
        boolean inCluster,
        Log log) {

    public static final int DEFAULT_PORT = 8080;

    /** Controllers that do different work must not wait for each other, so each selection has its own Lease. */
    public static Ref leaseFor(Selection selection, Settings settings) {
        Ref usual = settings.leaderLease();
        String name = selection.narrowed() ? usual.name() + "-" + String.join("-", selection.names()) : usual.name();
        return Kind.LEASE.ref(selection.namespace().isEmpty() ? usual.namespace() : selection.namespace(), name);
    }

    /** What the features and the engine need, and what serving adds. */
    public static List<Permission> permissions(Selection selection, Scope leaseScope, boolean inCluster) {
        List<Permission> all = new ArrayList<>(inCluster ? MetricsGate.permissions() : List.of());
        all.add(Permission.toRead(Scope.CLUSTER, Kind.CRD));
        all.add(Permission.to(leaseScope, Kind.LEASE, "get", "list", "create", "patch", "delete"));
        selection.features().forEach(feature -> all.addAll(Access.toDrive(feature)));
        return all;
    }

    /**
     * Serves until told to stop, then lets the writes in flight end and releases its Leases.
     *
     * @throws ApiException at the start, if the cluster cannot be reached or a right is missing
     */
    public void serveUntil(CompletableFuture<Void> stop) {
        Scope leaseScope =
                lease.namespace().equals(settings.systemNamespace()) ? Scope.SYSTEM_NAMESPACE : Scope.OBJECT_NAMESPACE;
        List<String> missing =
                new Access(api, settings).missing(permissions(selection, leaseScope, inCluster), selection.namespace());
        if (!missing.isEmpty()) {
            throw new ApiException(
                    403,
                    "the controller may not " + String.join(", ", missing)
                            + "; `settle controller manifests` prints its roles, and --controllers and -n narrow them");
        }
        Metrics metrics = new Metrics();
        Monitor monitor = new Monitor(log, metrics);
        // The engine releases whichever of its Leases no object needs, so the leader's is kept apart.
        try (Leases objects = new Leases(api, identity, settings.leaseTime());
                Election election = new Election(
                        new Leases(api, identity, settings.leaseTime()),
                        lease,
                        leads -> Continuous.start(
                                api, selection.features(), settings, selection.namespace(), objects, leads, monitor),
                        monitor,
                        log);
                Endpoints endpoints = new Endpoints(
                        port,
                        election,
                        metrics,
                        Optional.of(new MetricsGate(api)).filter(gate -> inCluster))) {
            selection
                    .definitions()
                    .forEach(definition -> metrics.expect(definition.kind().name()));
            metrics.gauge(
                    "settle_leader", "1 while this process holds the leader Lease", () -> election.leads() ? 1 : 0);
            metrics.gauge("settle_queue_depth", "Objects that wait for a worker", election::queueDepth);
            log.write(
                    Level.INFO,
                    "serving",
                    "controllers",
                    selection.names(),
                    "namespace",
                    selection.namespace().isEmpty() ? null : selection.namespace(),
                    "identity",
                    identity,
                    "listen",
                    endpoints.address());
            warnOfIdleKinds();
            while (!stop.isDone()) {
                election.round();
                Wait.pause(stop, election.interval());
            }
            log.write(Level.INFO, "stopping");
        }
        log.write(Level.INFO, "stopped");
    }

    private void warnOfIdleKinds() {
        for (Definition definition : selection.definitions()) {
            String name = definition.kind().resource();
            Optional<KubeObject> crd = api.get(Kind.CRD.ref("", name));
            if (crd.isEmpty()) {
                log.write(
                        Level.WARN,
                        "waiting for this CRD; `settle controller install --crds-only` creates it",
                        "crd",
                        name);
            } else if (!Crds.isOurs(crd.get())) {
                log.write(
                        Level.WARN,
                        "leaving this CRD to whoever installed it, until `settle controller install --adopt`",
                        "crd",
                        name);
            }
        }
    }
}
