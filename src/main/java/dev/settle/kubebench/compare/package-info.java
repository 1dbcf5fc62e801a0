/** Holding results against a baseline. */
@NullMarked
package dev.settle.kubebench.compare;

import org.jspecify.annotations.NullMarked;
