package dev.settle.executor.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Doc;
import java.util.Map;

/** A Test and its Executor, with every reference to a Template or a TestSource filled in. */
public record Definitions(
        @Doc("The Test's spec.") ObjectNode test,
        @Doc("The Test's labels.") Map<String, String> labels,
        @Doc("The Executor's name.") String executorName,
        @Doc("The Executor's spec.") ObjectNode executor) {}
