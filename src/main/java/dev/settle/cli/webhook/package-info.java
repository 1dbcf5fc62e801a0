/** The {@code webhook} commands. */
@NullMarked
package dev.settle.cli.webhook;

import org.jspecify.annotations.NullMarked;
