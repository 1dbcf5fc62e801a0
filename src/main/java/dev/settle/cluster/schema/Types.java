package dev.settle.cluster.schema;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Shape;
import dev.settle.cluster.schema.Type.Simple;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads types off classes. */
final class Types {
    private static final String MODEL = "io.fabric8.kubernetes.api.model.";
    private static final Map<String, Simple> SIMPLE = Map.ofEntries(
            Map.entry(String.class.getName(), Simple.TEXT),
            Map.entry("boolean", Simple.BOOLEAN),
            Map.entry(Boolean.class.getName(), Simple.BOOLEAN),
            Map.entry("int", Simple.INT32),
            Map.entry(Integer.class.getName(), Simple.INT32),
            Map.entry("long", Simple.INT64),
            Map.entry(Long.class.getName(), Simple.INT64),
            Map.entry("double", Simple.NUMBER),
            Map.entry(Double.class.getName(), Simple.NUMBER),
            Map.entry(BigDecimal.class.getName(), Simple.NUMBER),
            Map.entry(Instant.class.getName(), Simple.TIME),
            Map.entry(Duration.class.getName(), Simple.DURATION),
            Map.entry(Object.class.getName(), Simple.ANY),
            Map.entry(MODEL + "IntOrString", Simple.INT_OR_TEXT),
            Map.entry(MODEL + "Quantity", Simple.QUANTITY),
            Map.entry(MODEL + "Duration", Simple.DURATION),
            Map.entry(MODEL + "MicroTime", Simple.TIME),
            Map.entry(MODEL + "FieldsV1", Simple.ANY_OBJECT));

    private static final ClassValue<Map<String, Type.Field>> FIELDS = new ClassValue<>() {
        @Override
        protected Map<String, Type.Field> computeValue(Class<?> type) {
            return type.isRecord() ? components(type) : properties(type);
        }
    };

    private Types() {}

    static Map<String, Type.Field> fieldsOf(Class<?> type) {
        return FIELDS.get(type);
    }

    static Type of(java.lang.reflect.Type declared, @Nullable Shape shape) {
        if (declared instanceof ParameterizedType generic) {
            java.lang.reflect.Type[] arguments = generic.getActualTypeArguments();
            Type inner = of(arguments[arguments.length - 1], shape);
            return Map.class.isAssignableFrom((Class<?>) generic.getRawType())
                    ? new Type.MapOf(inner)
                    : new Type.ListOf(inner);
        }
        Class<?> type = (Class<?>) declared;
        Simple simple = SIMPLE.get(type.getName());
        if (type == ArrayNode.class) {
            return new Type.ListOf(of(JsonNode.class, shape));
        } else if (shape != null) {
            return of(shape.value(), null);
        } else if (simple != null) {
            return simple;
        } else if (JsonNode.class.isAssignableFrom(type) || type.isInterface()) {
            return type == ObjectNode.class ? Simple.ANY_OBJECT : Simple.ANY;
        } else if (type.isEnum()) {
            return new Type.Choice(Arrays.stream(type.getEnumConstants())
                    .map(constant -> jsonName(field(type, ((Enum<?>) constant).name())))
                    .toList());
        } else if (type.isRecord() || type.getName().startsWith(MODEL)) {
            return new Type.Struct(type);
        }
        throw new IllegalStateException(type + " has no schema");
    }

    private static Map<String, Type.Field> components(Class<?> record) {
        Map<String, Type.Field> fields = new LinkedHashMap<>();
        for (RecordComponent component : record.getRecordComponents()) {
            // Jackson's annotations land on the field, not on the component.
            Field field = field(record, component.getName());
            Doc doc = component.getAnnotation(Doc.class);
            if (!field.isAnnotationPresent(JsonIgnore.class)) {
                Type type = of(component.getGenericType(), component.getAnnotation(Shape.class));
                fields.put(
                        jsonName(field), new Type.Field(type, isRequired(component), doc == null ? "" : doc.value()));
            }
        }
        return fields;
    }

    private static boolean isRequired(RecordComponent component) {
        Class<?> type = component.getType();
        return !type.isPrimitive()
                && !Collection.class.isAssignableFrom(type)
                && !Map.class.isAssignableFrom(type)
                && !component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    /** fabric8's classes do not say what is required; the API server checks that. */
    private static Map<String, Type.Field> properties(Class<?> model) {
        Map<String, Type.Field> fields = new LinkedHashMap<>();
        for (Field field : model.getDeclaredFields()) {
            if (field.isAnnotationPresent(JsonProperty.class)) {
                fields.put(jsonName(field), new Type.Field(of(field.getGenericType(), null), false, ""));
            }
        }
        return fields;
    }

    private static String jsonName(Field field) {
        JsonProperty property = field.getAnnotation(JsonProperty.class);
        return property == null || property.value().isEmpty() ? field.getName() : property.value();
    }

    private static Field field(Class<?> type, String name) {
        try {
            return type.getDeclaredField(name);
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException(e);
        }
    }
}
