/** The part that runs as root on a node. */
@NullMarked
package dev.settle.operation.agent;

import org.jspecify.annotations.NullMarked;
