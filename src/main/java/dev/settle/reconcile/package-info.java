/** The contract between a feature and the engine. A reconciler decides; the engine acts. */
@NullMarked
package dev.settle.reconcile;

import org.jspecify.annotations.NullMarked;
