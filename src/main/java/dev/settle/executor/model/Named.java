package dev.settle.executor.model;

import dev.settle.cluster.Doc;
import org.jspecify.annotations.Nullable;

/** An object in the same namespace. */
public record Named(@Doc("The object's name.") @Nullable String name) {}
