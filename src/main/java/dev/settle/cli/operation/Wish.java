package dev.settle.cli.operation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cli.Session;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.operation.OperationFeature;
import dev.settle.reconcile.Crds;
import dev.settle.reconcile.Reconciler;
import java.util.List;
import java.util.Map;

/**
 * A request to an operation.
 *
 * @param what what will happen, a line for each thing
 * @param patch a merge patch of the root
 * @param ask whether a terminal is asked first
 */
record Wish(List<String> what, ObjectNode patch, boolean ask) {
    static Wish of(List<String> what, String annotation, Object value, boolean ask) {
        return new Wish(what, Json.object("metadata", Map.of("annotations", Map.of(annotation, value))), ask);
    }

    void show(Session session, KubeObject root) {
        session.terminal().say("Context: " + session.api().connection().context());
        what.forEach(line -> session.terminal().say(root + ": " + line));
    }

    /** Returns the root with the request on it. Objects of a CRD that settle did not install are refused. */
    KubeObject store(Session session, KubeObject root) {
        Crds.ensure(
                session.api(),
                new OperationFeature()
                        .reconcilers().stream().map(Reconciler::definition).toList(),
                true);
        patch.withObjectProperty("metadata").put("uid", root.uid());
        return session.api().patch(root.ref(), "", patch);
    }
}
