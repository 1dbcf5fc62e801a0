/** The {@code sandbox} commands. */
@NullMarked
package dev.settle.cli.sandbox;

import org.jspecify.annotations.NullMarked;
