/** From a spec and a cluster to the groups, nodes and commands that will run. */
@NullMarked
package dev.settle.operation.plan;

import org.jspecify.annotations.NullMarked;
