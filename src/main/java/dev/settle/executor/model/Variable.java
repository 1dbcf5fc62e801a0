package dev.settle.executor.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Doc;
import dev.settle.cluster.Shape;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import org.jspecify.annotations.Nullable;

/** An environment variable of a test. Its key in the map is its name. */
public record Variable(
        @Doc("The same as its key, if given.") @Nullable String name,

        @Doc("basic (the default) or secret. A secret value stays out of the Job and the status.") @Nullable
        String type,

        @Doc("The value.") @Nullable String value,

        @Doc("Where the value comes from, as for a container.") @Shape(EnvVarSource.class) @Nullable
        ObjectNode valueFrom) {

    public JsonNode secretKey() {
        return valueFrom == null ? MissingNode.getInstance() : valueFrom.path("secretKeyRef");
    }

    public JsonNode configMapKey() {
        return valueFrom == null ? MissingNode.getInstance() : valueFrom.path("configMapKeyRef");
    }

    /** Testkube writes an empty valueFrom on every variable. */
    public boolean referenced() {
        return valueFrom != null && !valueFrom.isEmpty();
    }

    public boolean secret() {
        return "secret".equals(type) || secretKey().isObject();
    }

    @Override
    public String toString() {
        return "variable " + name;
    }
}
