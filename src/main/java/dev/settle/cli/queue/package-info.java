/** The commands of job history and accounting. */
@NullMarked
package dev.settle.cli.queue;

import org.jspecify.annotations.NullMarked;
