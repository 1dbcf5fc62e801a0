/** {@code settle shim}. */
@NullMarked
package dev.settle.cli.shim;

import org.jspecify.annotations.NullMarked;
