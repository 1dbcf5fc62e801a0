/** Answers that are worked out from stored rows alone. */
@NullMarked
package dev.settle.queue.report;

import org.jspecify.annotations.NullMarked;
