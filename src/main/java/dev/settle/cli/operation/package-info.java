/** {@code settle operation}. */
@NullMarked
package dev.settle.cli.operation;

import org.jspecify.annotations.NullMarked;
