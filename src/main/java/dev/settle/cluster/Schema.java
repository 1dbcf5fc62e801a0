package dev.settle.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.schema.Check;
import dev.settle.cluster.schema.OpenApi;
import dev.settle.cluster.schema.Type;
import java.util.List;

/**
 * What a record allows. A component is required unless it is nullable, a primitive, a list or a map, and a null
 * counts as absent. A tree that passes the check binds with {@link Json#bind}.
 */
public final class Schema {
    private Schema() {}

    /**
     * Everything that is wrong with a tree. An absent tree is an empty object.
     *
     * @param type a record, or one of fabric8's model classes
     * @param path where the tree is in its document, such as {@code spec}; empty for the whole
     */
    public static List<Problem> check(JsonNode tree, Class<?> type, String path) {
        return Check.of(orEmpty(tree), Type.of(type), path, true);
    }

    /** Whether a tree has no problem but unknown fields, so that it can be bound and checked further. */
    public static boolean binds(JsonNode tree, Class<?> type) {
        return Check.of(orEmpty(tree), Type.of(type), "", false).isEmpty();
    }

    private static JsonNode orEmpty(JsonNode tree) {
        return tree.isMissingNode() || tree.isNull() ? Json.object() : tree;
    }

    /** @throws BadInputException with every problem and its line, if the document does not fit */
    public static <T> T bind(Document document, Class<T> type) {
        document.refuse(check(document.json(), type, ""));
        return Json.bind(Json.withoutNulls(document.json()), type);
    }

    /** The structural schema of what people write. */
    public static ObjectNode openApi(Class<?> record) {
        return new OpenApi(true).of(Type.of(record));
    }

    /** The same with nothing required and any word for an enum, for a status that other programs may have written. */
    public static ObjectNode lenientOpenApi(Class<?> record) {
        return new OpenApi(false).of(Type.of(record));
    }
}
