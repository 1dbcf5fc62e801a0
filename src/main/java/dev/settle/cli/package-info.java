/** The command line: options, one call, and printing. */
@NullMarked
package dev.settle.cli;

import org.jspecify.annotations.NullMarked;
