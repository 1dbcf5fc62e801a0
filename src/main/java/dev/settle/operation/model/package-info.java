/** Operation, RuntimeTaskGroup and RuntimeTask as records, and what people can ask of them. */
@NullMarked
package dev.settle.operation.model;

import org.jspecify.annotations.NullMarked;
