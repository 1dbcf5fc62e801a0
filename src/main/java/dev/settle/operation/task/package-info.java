/** The commands of one node, one after another. */
@NullMarked
package dev.settle.operation.task;

import org.jspecify.annotations.NullMarked;
