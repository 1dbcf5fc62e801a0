/** Runs a KubebenchJob on Argo or on plain Jobs, and keeps its verdict and its numbers in its status. */
@NullMarked
package dev.settle.kubebench;

import org.jspecify.annotations.NullMarked;
