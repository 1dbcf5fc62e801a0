/** Reading jobs, pods and queues from a cluster, and counting as its schedulers do. */
@NullMarked
package dev.settle.queue.observe;

import org.jspecify.annotations.NullMarked;
