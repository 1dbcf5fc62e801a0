/** Files, downloads, locks and commands on a node. */
@NullMarked
package dev.settle.host;

import org.jspecify.annotations.NullMarked;
