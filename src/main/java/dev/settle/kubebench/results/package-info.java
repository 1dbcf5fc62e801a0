/** The numbers of finished runs, as data and in each output format. */
@NullMarked
package dev.settle.kubebench.results;

import org.jspecify.annotations.NullMarked;
