/** Three syncs that keep a store in step with a cluster's jobs, queues and nodes. */
@NullMarked
package dev.settle.queue;

import org.jspecify.annotations.NullMarked;
