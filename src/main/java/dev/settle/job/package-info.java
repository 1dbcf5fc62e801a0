/** Running a pod to its end, the true reason when it fails or cannot start, and taking turns on nodes. */
@NullMarked
package dev.settle.job;

import org.jspecify.annotations.NullMarked;
