/** Executor, Test and TestExecution as records, and what they mean together. */
@NullMarked
package dev.settle.executor.model;

import org.jspecify.annotations.NullMarked;
