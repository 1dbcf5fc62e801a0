/** Upgrades, certificate renewal and custom workflows on the nodes of a kubeadm cluster. */
@NullMarked
package dev.settle.operation;

import org.jspecify.annotations.NullMarked;
