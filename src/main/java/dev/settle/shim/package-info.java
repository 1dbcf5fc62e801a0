/** Shims: containerd runtimes rolled out to nodes, and their RuntimeClasses. */
@NullMarked
package dev.settle.shim;

import org.jspecify.annotations.NullMarked;
