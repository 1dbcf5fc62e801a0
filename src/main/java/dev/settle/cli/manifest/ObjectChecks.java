package dev.settle.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Document;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Schema;
import dev.settle.cluster.Spelling;
import dev.settle.reconcile.Definition;
import dev.settle.reconcile.Reconciler;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the API server would refuse in an object, found before anything is written. */
final class ObjectChecks {
    /** etcd takes 1.5 MiB, and the status and the field owners need room too. */
    private static final int MAX_OBJECT_BYTES = 1 << 20;

    private static final int MAX_BYTES_WITH_OWNERS = 1280 << 10;
    private static final int MAX_ANNOTATION_BYTES = 256 << 10;

    private record Envelope(
            String apiVersion,
            String kind,
            @Nullable JsonNode metadata,
            @Nullable JsonNode spec,
            @Nullable JsonNode status) {}

    private record Metadata(
            String name,
            @Nullable String generateName,
            @Nullable String namespace,
            Map<String, String> labels,
            Map<String, String> annotations,
            List<String> finalizers,
            List<ObjectNode> ownerReferences,
            List<ObjectNode> managedFields,
            @Nullable String uid,
            @Nullable String resourceVersion,
            @Nullable String selfLink,
            @Nullable String creationTimestamp,
            @Nullable String deletionTimestamp,
            long deletionGracePeriodSeconds,
            long generation) {}

    private ObjectChecks() {}

    /** Whether it is an object at all. */
    static List<Problem> header(Document document) {
        JsonNode json = document.json();
        if (!json.isObject()) {
            return List.of(new Problem("", "not a Kubernetes object: expected a mapping with apiVersion and kind"));
        } else if (document.apiVersion().startsWith("kustomize.config.k8s.io/")
                || (document.kind().isEmpty() && json.has("resources"))) {
            return List.of(new Problem("", "a kustomization is not an object; pipe kubectl kustomize DIR to -f -"));
        }
        List<String> fields = json.propertyStream().map(Map.Entry::getKey).toList();
        return Stream.of("apiVersion", "kind")
                .filter(field -> !json.path(field).isTextual()
                        || !json.path(field).asText().matches("[!-~]+"))
                .map(field -> Spelling.nearest(field, fields)
                        .filter(given -> !given.equals(field))
                        .map(given -> new Problem(given, "unknown field; did you mean \"" + field + "\"?"))
                        .orElse(new Problem(
                                field, json.hasNonNull(field) ? "must be one word, in ASCII" : "is required")))
                .toList();
    }

    /** The fields and types of one of settle's objects. */
    static List<Problem> shape(JsonNode json, Definition definition) {
        List<Problem> envelope = Schema.check(json, Envelope.class, "");
        List<Problem> problems = new ArrayList<>(envelope);
        // A misspelt "spec" is one mistake, not one for each of its required fields.
        if (envelope.isEmpty() || json.has("metadata")) {
            problems.addAll(metadata(json));
        }
        if (envelope.isEmpty() || json.has("spec")) {
            problems.addAll(Schema.check(json.path("spec"), definition.spec(), "spec"));
        }
        return problems;
    }

    static List<Problem> metadata(JsonNode json) {
        JsonNode metadata = json.path("metadata");
        if (metadata.has("generateName") && !metadata.has("name")) {
            return List.of(new Problem("metadata.generateName", "an object that is applied needs a name instead"));
        }
        List<Problem> problems = new ArrayList<>(Schema.check(metadata, Metadata.class, "metadata"));
        if (!problems.isEmpty()) {
            return problems;
        }
        if (metadata.path("name").asText().matches("(?s)|\\.|\\.\\.|.*[/%].*")) {
            problems.add(new Problem("metadata.name", "must not be empty, . or .., nor hold / or %"));
        }
        String namespace = metadata.path("namespace").asText("");
        if (!namespace.isEmpty() && !Names.isDnsLabel(namespace)) {
            problems.add(new Problem(
                    "metadata.namespace", "must be at most 63 lower-case letters, digits and inner dashes"));
        }
        metadata.path("labels").properties().forEach(label -> {
            if (!Names.isLabelKey(label.getKey())
                    || !Names.isLabelValue(label.getValue().asText(""))) {
                problems.add(new Problem(
                        "metadata.labels." + label.getKey(),
                        "a label's name and value are each at most 63 letters, digits and inner - _ or ."));
            }
        });
        metadata.path("annotations").fieldNames().forEachRemaining(key -> {
            if (!Names.isLabelKey(key.toLowerCase(Locale.ROOT))) {
                problems.add(
                        new Problem(
                                "metadata.annotations." + key,
                                "an annotation's name is at most 63 letters, digits and inner - _ or ., after an optional domain/"));
            }
        });
        if (metadata.path("annotations")
                        .propertyStream()
                        .mapToInt(
                                entry -> bytes(entry.getKey() + entry.getValue().asText("")))
                        .sum()
                > MAX_ANNOTATION_BYTES) {
            problems.add(new Problem("metadata.annotations", "is larger than 256 KiB"));
        }
        return problems;
    }

    /** The rules beyond the shape, for an object that has the right one. */
    static List<Problem> content(KubeObject object, Reconciler reconciler) {
        if (Json.size(object) > MAX_OBJECT_BYTES) {
            return List.of(new Problem("", object + " is larger than 1 MiB, which leaves etcd no room for its status"));
        } else if (Json.size(object) + ownersSize(object.json()) > MAX_BYTES_WITH_OWNERS) {
            return List.of(
                    new Problem(
                            "",
                            object
                                    + " has too many keys: the API server stores each a second time, and with that it is larger than 1.25 MiB"));
        }
        List<Problem> problems = new ArrayList<>();
        if (!Names.isDnsSubdomain(object.name())) {
            problems.add(new Problem(
                    "metadata.name", "must be at most 253 lower-case letters, digits and inner dashes or dots"));
        }
        problems.addAll(reconciler.check(object));
        return problems;
    }

    /** About what {@code managedFields} takes: {@code "f:name":{},} for each key outside a list. */
    private static long ownersSize(JsonNode tree) {
        return tree.propertyStream()
                .mapToLong(field -> bytes(field.getKey()) + 8 + ownersSize(field.getValue()))
                .sum();
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
