/** The KubebenchJob resource. */
@NullMarked
package dev.settle.kubebench.model;

import org.jspecify.annotations.NullMarked;
