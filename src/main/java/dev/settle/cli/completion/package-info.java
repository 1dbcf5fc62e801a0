/** Completing a command line in a shell. */
@NullMarked
package dev.settle.cli.completion;

import org.jspecify.annotations.NullMarked;
