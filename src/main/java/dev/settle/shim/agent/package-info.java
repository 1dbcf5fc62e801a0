/** The part of a Shim that runs on the node: the binary, containerd's config, the restart and the way back. */
@NullMarked
package dev.settle.shim.agent;

import org.jspecify.annotations.NullMarked;
