/** Talking to a cluster: the connection, objects, manifests, watches and writes. */
@NullMarked
package dev.settle.cluster;

import org.jspecify.annotations.NullMarked;
