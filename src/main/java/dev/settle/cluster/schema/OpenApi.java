package dev.settle.cluster.schema;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a type as the structural schema of a CRD. */
public final class OpenApi {
    public static final String KEEP_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

    private final boolean strict;
    private final Set<Class<?>> enclosing = new HashSet<>();

    /** @param strict whether to name the required fields and the values of enums */
    public OpenApi(boolean strict) {
        this.strict = strict;
    }

    public ObjectNode of(Type type) {
        if (type instanceof Type.Struct struct) {
            return ofStruct(struct);
        } else if (type instanceof Type.ListOf list) {
            return Json.object("type", "array", "items", of(list.element()));
        } else if (type instanceof Type.MapOf map) {
            // Server-side apply turns a map into null when it loses its last entry.
            return Json.object("type", "object", "nullable", true, "additionalProperties", of(map.value()));
        } else if (type instanceof Type.Choice choice) {
            return Json.object("type", "string", "enum", strict ? choice.values() : null);
        }
        return switch ((Type.Simple) type) {
            case TEXT, DURATION -> Json.object("type", "string");
            case BOOLEAN -> Json.object("type", "boolean");
            case INT32 -> Json.object("type", "integer", "format", "int32");
            case INT64 -> Json.object("type", "integer", "format", "int64");
            case NUMBER -> Json.object("type", "number");
            case TIME -> Json.object("type", "string", "format", "date-time");
            case INT_OR_TEXT -> Json.object("x-kubernetes-int-or-string", true);
            case ANY_OBJECT -> Json.object("type", "object", KEEP_UNKNOWN, true);
            // A quantity may be 0.5, which int-or-string refuses.
            case QUANTITY, ANY -> Json.object(KEEP_UNKNOWN, true);
        };
    }

    private ObjectNode ofStruct(Type.Struct struct) {
        // Kubernetes' own types stay open, as they grow with each release; and a schema cannot refer to itself.
        if (!struct.source().isRecord() || !enclosing.add(struct.source())) {
            return of(Type.Simple.ANY_OBJECT);
        }
        ObjectNode properties = Json.object();
        struct.fields().forEach((name, field) -> {
            ObjectNode schema = of(field.type());
            properties.set(
                    name, field.description().isEmpty() ? schema : schema.put("description", field.description()));
        });
        enclosing.remove(struct.source());
        List<String> required = struct.fields().entrySet().stream()
                .filter(field -> strict && field.getValue().required())
                .map(Map.Entry::getKey)
                .toList();
        return Json.object(
                "type", "object",
                "properties", properties.isEmpty() ? null : properties,
                "required", required.isEmpty() ? null : required);
    }
}
