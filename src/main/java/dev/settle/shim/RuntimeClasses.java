package dev.settle.shim;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Source;
import dev.settle.reconcile.Change;
import dev.settle.reconcile.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Keeps a Shim's RuntimeClass in step. One that somebody else made is used as it is, and never changed. */
record RuntimeClasses(Shim shim, View view) {
    static final Source ALL = Source.of(Kind.RUNTIME_CLASS);

    /** Why the name cannot be used, if it cannot. */
    Optional<String> clash() {
        return foreign()
                .filter(other -> !other.text("/handler").equals(shim.handler()))
                .map(other -> other + " has the handler " + other.text("/handler")
                        + " and is not this Shim's; delete it or choose another name");
    }

    Optional<KubeObject> foreign() {
        return stored().filter(found -> !found.isOwnedBy(shim.object()) && !(isSettles(found) && isLeftBehind(found)));
    }

    List<Change> changes() {
        List<Change> changes = new ArrayList<>();
        // Under another name, only our own is stale: runtime-class-manager once named it after the Shim, and pods use
        // that.
        view.ownedBy(ALL, shim.object()).stream()
                .filter(old -> isSettles(old) && !old.name().equals(name()))
                .map(Change::delete)
                .forEach(changes::add);
        KubeObject wanted = wanted();
        Optional<KubeObject> stored = stored();
        if (stored.isEmpty()) {
            changes.add(Change.create(wanted));
        } else if (foreign().isPresent()) {
            return changes;
        } else if (!stored.get().text("/handler").equals(shim.handler())) {
            // A handler cannot be changed in place.
            changes.add(Change.inOrder(Change.delete(stored.get()), Change.create(wanted)));
        } else if (!stored.get().isOwnedBy(shim.object())
                || !Json.same(stored.get().at("/scheduling"), wanted.at("/scheduling"))) {
            changes.add(Change.patch(
                    stored.get(),
                    Json.object(
                            "metadata", Json.object("ownerReferences", wanted.at("/metadata/ownerReferences")),
                            "scheduling", schedulingPatch(stored.get(), wanted))));
        }
        return changes;
    }

    /** Deletes the Shim's RuntimeClasses, or with Orphan lets them stay. */
    List<Change> letGo() {
        return view.ownedBy(ALL, shim.object()).stream()
                .map(own -> shim.isOrphaning()
                        ? Change.patch(
                                own,
                                Json.object(
                                        "metadata", Json.object(
                                                "ownerReferences", Json.REMOVE,
                                                "labels", Map.of(KubeObject.MANAGED_BY, "settle"))))
                        : Change.delete(own))
                .toList();
    }

    private KubeObject wanted() {
        Map<String, String> selector = new TreeMap<>(shim.spec().nodeSelector());
        if (!Boolean.FALSE.equals(shim.spec().runtimeClass().requireProvisioned())) {
            selector.put(shim.name(), NodeMarks.PROVISIONED);
        }
        List<JsonNode> tolerations = shim.spec().tolerations().stream()
                .<JsonNode>map(RuntimeClasses::asStored)
                .toList();
        ObjectNode scheduling = Json.object(
                "nodeSelector", selector.isEmpty() ? null : selector,
                "tolerations", tolerations.isEmpty() ? null : tolerations);
        return KubeObject.of(Kind.RUNTIME_CLASS.ref("", name()), "handler", shim.handler(), "scheduling", scheduling)
                .withLabels(Names.isLabelKey(name()) ? Map.of(name(), "true") : Map.of())
                .ownedBy(shim.object());
    }

    /** The server drops empty strings, which would otherwise look like a difference for ever. */
    private static ObjectNode asStored(JsonNode toleration) {
        ObjectNode stored = toleration.deepCopy();
        stored.properties().removeIf(field -> field.getValue().asText().isEmpty());
        return stored;
    }

    private static ObjectNode schedulingPatch(KubeObject stored, KubeObject wanted) {
        ObjectNode selector = Json.object();
        Json.strings(stored.at("/scheduling/nodeSelector")).keySet().forEach(selector::putNull);
        Json.strings(wanted.at("/scheduling/nodeSelector")).forEach(selector::put);
        JsonNode tolerations = wanted.at("/scheduling/tolerations");
        return Json.object(
                "nodeSelector", selector, "tolerations", tolerations.isMissingNode() ? Json.REMOVE : tolerations);
    }

    private Optional<KubeObject> stored() {
        return view.get(ALL, name());
    }

    private String name() {
        return shim.spec().runtimeClass().name();
    }

    private static boolean isSettles(KubeObject runtimeClass) {
        return runtimeClass
                .label(KubeObject.MANAGED_BY)
                .filter("settle"::equals)
                .isPresent();
    }

    private static boolean isLeftBehind(KubeObject runtimeClass) {
        return runtimeClass.owner().isEmpty();
    }
}
