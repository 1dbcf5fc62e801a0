/** The steps that run in pods under the user's service account. */
@NullMarked
package dev.settle.kubebench.agent;

import org.jspecify.annotations.NullMarked;
