package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One version of one object. It is shared between threads, so nobody may change its JSON. */
public final class KubeObject {
    /** Marks everything that settle creates, so that watches can be narrowed to it. */
    public static final String MANAGED_BY = "app.kubernetes.io/managed-by";

    private final Ref ref;
    private final ObjectNode json;
    private volatile @Nullable Derived derived;

    private record Derived(
            Class<?> type, Object value, @Nullable Derived next) {}

    public KubeObject(Kind kind, ObjectNode json) {
        JsonNode metadata = json.path("metadata");
        this.ref = kind.ref(
                metadata.path("namespace").asText(), metadata.path("name").asText());
        this.json = json;
    }

    /** A new object. The pairs are its fields beside the metadata, such as {@code "spec", spec}. */
    public static KubeObject of(Ref ref, @Nullable Object... pairs) {
        ObjectNode metadata =
                Json.object("name", ref.name(), "namespace", ref.kind().namespaced() ? ref.namespace() : null);
        ObjectNode json = Json.object(
                "apiVersion", ref.kind().apiVersion(), "kind", ref.kind().name(), "metadata", metadata);
        return new KubeObject(ref.kind(), json.setAll(Json.object(pairs)));
    }

    /** A copy that is labelled as settle's and is deleted with the owner. */
    public KubeObject ownedBy(KubeObject owner) {
        ObjectNode reference = Json.object(
                "apiVersion", owner.kind().apiVersion(),
                "kind", owner.kind().name(),
                "name", owner.name(),
                "uid", owner.uid(),
                "controller", true,
                "blockOwnerDeletion", true);
        return withMetadata("ownerReferences", Json.array(List.of(reference))).managed();
    }

    /** A copy that is labelled as settle's. */
    public KubeObject managed() {
        return withLabels(Map.of(MANAGED_BY, "settle"));
    }

    /** A copy with these labels added. */
    public KubeObject withLabels(Map<String, String> labels) {
        return adding("labels", labels);
    }

    /** A copy with these annotations added. */
    public KubeObject withAnnotations(Map<String, String> annotations) {
        return adding("annotations", annotations);
    }

    private KubeObject adding(String field, Map<String, String> entries) {
        if (entries.isEmpty()) {
            return this;
        }
        ObjectNode merged = metadata().path(field) instanceof ObjectNode old ? old.deepCopy() : Json.object();
        entries.forEach(merged::put);
        return withMetadata(field, merged);
    }

    public KubeObject withMetadata(String field, Object value) {
        ObjectNode metadata = Json.object();
        metadata.setAll((ObjectNode) metadata());
        return with("metadata", metadata.set(field, Json.tree(value)));
    }

    /** A copy with one top-level field replaced. */
    public KubeObject with(String field, Object value) {
        ObjectNode copy = Json.object();
        copy.setAll(json);
        return new KubeObject(kind(), copy.set(field, Json.tree(value)));
    }

    /** Computes a typed reading of this version once, however many passes ask for it. */
    public <T> T derive(Class<T> type, Function<KubeObject, T> reading) {
        for (Derived known = derived; known != null; known = known.next()) {
            if (known.type() == type) {
                return type.cast(known.value());
            }
        }
        T value = reading.apply(this);
        derived = new Derived(type, value, derived);
        return value;
    }

    public <T> T spec(Class<T> type) {
        return derive(type, object -> Json.bind(json.path("spec"), type));
    }

    public <T> T status(Class<T> type) {
        return derive(type, object -> Json.bind(json.path("status"), type));
    }

    public ObjectNode json() {
        return json;
    }

    /** The value at a JSON pointer such as {@code /status/phase}; a missing node if there is none. */
    public JsonNode at(String pointer) {
        return json.at(pointer);
    }

    /** The text at a JSON pointer; empty if there is none. */
    public String text(String pointer) {
        return at(pointer).asText("");
    }

    public Ref ref() {
        return ref;
    }

    public Kind kind() {
        return ref.kind();
    }

    public String name() {
        return ref.name();
    }

    public String namespace() {
        return ref.namespace();
    }

    public String uid() {
        return metadata().path("uid").asText();
    }

    public String resourceVersion() {
        return metadata().path("resourceVersion").asText();
    }

    public long generation() {
        return metadata().path("generation").asLong();
    }

    /** The epoch for an object that is not stored yet. */
    public Instant created() {
        return Json.time(metadata().path("creationTimestamp")).orElse(Instant.EPOCH);
    }

    public boolean terminating() {
        return metadata().hasNonNull("deletionTimestamp");
    }

    public Map<String, String> labels() {
        return Json.strings(metadata().path("labels"));
    }

    public Map<String, String> annotations() {
        return Json.strings(metadata().path("annotations"));
    }

    public Optional<String> label(String key) {
        return Optional.ofNullable(metadata().path("labels").path(key).textValue());
    }

    public Optional<String> annotation(String key) {
        return Optional.ofNullable(metadata().path("annotations").path(key).textValue());
    }

    public List<String> finalizers() {
        return Json.items(metadata().path("finalizers")).stream()
                .map(JsonNode::asText)
                .toList();
    }

    /** The owner reference marked as the controller, or else the first. */
    public Optional<Owner> owner() {
        JsonNode references = metadata().path("ownerReferences");
        JsonNode chosen = references.path(0);
        for (JsonNode reference : references) {
            if (reference.path("controller").asBoolean()) {
                chosen = reference;
            }
        }
        return chosen.isMissingNode()
                ? Optional.empty()
                : Optional.of(new Owner(
                        chosen.path("apiVersion").asText(),
                        chosen.path("kind").asText(),
                        chosen.path("name").asText(),
                        chosen.path("uid").asText()));
    }

    public boolean isOwnedBy(KubeObject owner) {
        return owner().filter(found -> found.uid().equals(owner.uid())).isPresent();
    }

    /** The condition of this type, whatever its status. */
    public Optional<Condition> condition(String type) {
        for (JsonNode condition : json.path("status").path("conditions")) {
            if (condition.path("type").asText().equals(type)) {
                return Optional.of(new Condition(
                        condition.path("status").asText(),
                        condition.path("reason").asText(),
                        condition.path("message").asText(),
                        condition.path("lastTransitionTime")));
            }
        }
        return Optional.empty();
    }

    /** Whether the condition of this type is True. */
    public boolean is(String conditionType) {
        return condition(conditionType).filter(Condition::holds).isPresent();
    }

    private JsonNode metadata() {
        return json.path("metadata");
    }

    @Override
    public String toString() {
        return ref.toString();
    }

    public record Owner(String apiVersion, String kind, String name, String uid) {}

    public record Condition(String status, String reason, String message, JsonNode lastTransitionTime) {
        public boolean holds() {
            return status.equals("True");
        }

        public Optional<Instant> since() {
            return Json.time(lastTransitionTime);
        }
    }
}
