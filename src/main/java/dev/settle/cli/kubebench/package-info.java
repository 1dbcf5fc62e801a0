/** The {@code kubebench} commands. */
@NullMarked
package dev.settle.cli.kubebench;

import org.jspecify.annotations.NullMarked;
