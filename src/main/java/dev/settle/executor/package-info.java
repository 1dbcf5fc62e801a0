/** Runs Testkube's Tests as Jobs, with no server or database. */
@NullMarked
package dev.settle.executor;

import org.jspecify.annotations.NullMarked;
