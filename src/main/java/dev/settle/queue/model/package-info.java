/** The rows of the store, and the amounts in them. */
@NullMarked
package dev.settle.queue.model;

import org.jspecify.annotations.NullMarked;
