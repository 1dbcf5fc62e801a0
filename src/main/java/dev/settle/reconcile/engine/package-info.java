/** Runs reconcilers: once, for some objects ({@link OneShot}), or with no end ({@link Continuous}). */
@NullMarked
package dev.settle.reconcile.engine;

import org.jspecify.annotations.NullMarked;
