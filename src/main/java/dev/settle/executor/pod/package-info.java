/** Builds the Job of one run, with the ConfigMap and the Secret that it reads. */
@NullMarked
package dev.settle.executor.pod;

import org.jspecify.annotations.NullMarked;
