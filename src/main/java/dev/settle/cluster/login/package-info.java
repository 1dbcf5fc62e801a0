/** The parts of logging in as kubectl does. */
@NullMarked
package dev.settle.cluster.login;

import org.jspecify.annotations.NullMarked;
