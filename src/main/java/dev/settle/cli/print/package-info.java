/** The terminal, and the forms that results and progress take on it. */
@NullMarked
package dev.settle.cli.print;

import org.jspecify.annotations.NullMarked;
