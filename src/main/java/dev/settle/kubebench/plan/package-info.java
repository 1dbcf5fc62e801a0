/** From a spec to the pods that run it: checks, the task graph, and the objects of each engine. Needs no cluster. */
@NullMarked
package dev.settle.kubebench.plan;

import org.jspecify.annotations.NullMarked;
