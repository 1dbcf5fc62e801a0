/** A run is the KubebenchJobs of one command: making them, finding them again, and deleting old ones. */
@NullMarked
package dev.settle.kubebench.runs;

import org.jspecify.annotations.NullMarked;
