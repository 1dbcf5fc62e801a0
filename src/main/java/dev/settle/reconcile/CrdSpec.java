package dev.settle.reconcile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.Schema;
import dev.settle.cluster.schema.OpenApi;
import dev.settle.reconcile.Definition.Column;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The {@code spec} of a definition's CRD. */
final class CrdSpec {
    /** The fields that the engine adds to every status. */
    private record Common(
            @Doc("Ready says whether the spec holds. Reconciling and Stalled say why it does not.")
            List<Condition> conditions,

            @Doc("The generation that this status describes; -1 until settle has looked.")
            long observedGeneration,

            @Doc("What settle keeps for itself between passes.")
            ObjectNode settle) {}

    private record Condition(
            String type,
            String status,
            String reason,
            String message,
            Instant lastTransitionTime,
            long observedGeneration) {}

    private CrdSpec() {}

    static ObjectNode of(Definition definition) {
        Kind kind = definition.kind();
        List<ObjectNode> versions = new ArrayList<>();
        versions.add(
                version(kind.version(), true, schema(definition)).set("additionalPrinterColumns", columns(definition)));
        definition.olderVersions().stream()
                .filter(older -> !older.contains("/"))
                .forEach(older ->
                        versions.add(version(older, false, Json.object("type", "object", OpenApi.KEEP_UNKNOWN, true))));
        ObjectNode names = Json.object(
                "kind", kind.name(),
                "listKind", kind.name() + "List",
                "plural", kind.plural(),
                "singular", kind.singular(),
                "categories", definition.categories().isEmpty() ? null : definition.categories());
        return Json.object(
                "group", kind.group(),
                "names", names,
                "scope", kind.namespaced() ? "Namespaced" : "Cluster",
                "versions", versions);
    }

    private static ObjectNode version(String name, boolean storage, ObjectNode schema) {
        return Json.object(
                "name", name,
                "served", true,
                "storage", storage,
                "subresources", Json.object("status", Json.object()),
                "schema", Json.object("openAPIV3Schema", schema));
    }

    private static ObjectNode schema(Definition definition) {
        ObjectNode spec = Schema.openApi(definition.spec());
        ObjectNode status = Schema.lenientOpenApi(definition.status());
        ObjectNode fields = status.withObjectProperty("properties");
        fields.setAll(Schema.lenientOpenApi(Common.class).withObjectProperty("properties"));
        // Without the default, kstatus takes an object that nobody has looked at for a healthy one.
        fields.withObjectProperty("observedGeneration").put("default", -1);
        status.set("default", Json.object("observedGeneration", -1));
        ObjectNode properties = Json.object(
                "apiVersion", Json.object("type", "string"),
                "kind", Json.object("type", "string"),
                "metadata", Json.object("type", "object"),
                "spec", spec,
                "status", status);
        return Json.object(
                "type", "object", "properties", properties, "required", spec.has("required") ? List.of("spec") : null);
    }

    private static JsonNode columns(Definition definition) {
        List<String> own = definition.columns().stream().map(Column::name).toList();
        List<Column> columns = new ArrayList<>();
        columns.add(new Column(own.contains("Ready") ? "Settled" : "Ready", "string", ready("status")));
        if (!own.contains("Reason")) {
            columns.add(new Column("Reason", "string", ready("reason")));
        }
        columns.addAll(definition.columns());
        columns.add(new Column("Age", "date", ".metadata.creationTimestamp"));
        return Json.array(columns.stream()
                .map(column -> Json.object("name", column.name(), "type", column.type(), "jsonPath", column.jsonPath()))
                .toList());
    }

    private static String ready(String field) {
        return ".status.conditions[?(@.type==\"Ready\")]." + field;
    }

    /** What an installed CRD's spec would drop or refuse of the objects that the wanted one allows. */
    static List<String> gaps(JsonNode installed, JsonNode wanted) {
        JsonNode version = wanted.at("/versions/0");
        for (JsonNode served : installed.path("versions")) {
            if (served.path("name").equals(version.path("name"))
                    && served.path("served").asBoolean()) {
                List<String> gaps = new ArrayList<>();
                compare(served.at("/schema/openAPIV3Schema"), version.at("/schema/openAPIV3Schema"), "", gaps);
                return served.path("subresources").has("status") ? gaps : List.of("the status subresource");
            }
        }
        return List.of("version " + version.path("name").asText());
    }

    private static void compare(JsonNode has, JsonNode needs, String path, List<String> gaps) {
        boolean open = has.path(OpenApi.KEEP_UNKNOWN).asBoolean();
        if (has.isMissingNode()
                || (has.has("type") && !has.path("type").equals(needs.path("type")))
                || (needs.has(OpenApi.KEEP_UNKNOWN) && !open)
                || (has.has("enum") && !(needs.has("enum") && holdsAll(has.path("enum"), needs.path("enum"))))
                || !holdsAll(needs.path("required"), has.path("required"))) {
            gaps.add(path.isEmpty() ? "a matching schema" : path.substring(1));
            return;
        }
        needs.path("properties").properties().forEach(field -> {
            JsonNode there = has.path("properties").path(field.getKey());
            if (!(open && there.isMissingNode())) {
                compare(there, field.getValue(), path + "." + field.getKey(), gaps);
            }
        });
        for (String inner : List.of("items", "additionalProperties")) {
            if (needs.has(inner) && (has.has(inner) || !open)) {
                compare(has.path(inner), needs.path(inner), path, gaps);
            }
        }
    }

    private static boolean holdsAll(JsonNode list, JsonNode wanted) {
        return Json.items(list).containsAll(Json.items(wanted));
    }

    /** The wanted spec, still with every version, short name and category of the installed one. */
    static ObjectNode replacing(JsonNode installed, JsonNode wanted) {
        ObjectNode spec = wanted.deepCopy();
        List<JsonNode> ours = wanted.path("versions")
                .valueStream()
                .map(version -> version.path("name"))
                .toList();
        for (JsonNode version : installed.path("versions")) {
            if (!ours.contains(version.path("name"))) {
                spec.withArrayProperty("versions")
                        .add(version.<ObjectNode>deepCopy().put("storage", false));
            }
        }
        for (String aliases : List.of("shortNames", "categories")) {
            for (JsonNode alias : installed.path("names").path(aliases)) {
                if (!Json.items(wanted.path("names").path(aliases)).contains(alias)) {
                    spec.withObjectProperty("names").withArrayProperty(aliases).add(alias);
                }
            }
        }
        return spec;
    }
}
