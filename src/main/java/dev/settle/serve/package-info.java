/** The long-running mode: the engine behind a leader Lease, with probes, metrics and logs. */
@NullMarked
package dev.settle.serve;

import org.jspecify.annotations.NullMarked;
