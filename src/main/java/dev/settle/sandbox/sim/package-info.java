/** Stand-ins for the parts of Kubernetes that the sandbox does not run: controllers, the scheduler and kubelets. */
@NullMarked
package dev.settle.sandbox.sim;

import org.jspecify.annotations.NullMarked;
