/** One SQL layer for SQLite and PostgreSQL. */
@NullMarked
package dev.settle.queue.store;

import org.jspecify.annotations.NullMarked;
