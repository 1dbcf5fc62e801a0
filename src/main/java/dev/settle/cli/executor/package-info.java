/** The {@code executor} commands. */
@NullMarked
package dev.settle.cli.executor;

import org.jspecify.annotations.NullMarked;
