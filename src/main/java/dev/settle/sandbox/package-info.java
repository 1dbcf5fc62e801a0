/** A local cluster: a real etcd and kube-apiserver on loopback, with simulated nodes. */
@NullMarked
package dev.settle.sandbox;

import org.jspecify.annotations.NullMarked;
