/** The part of Go's {@code text/template} that job templates and webhooks use, with a bound on everything. */
@NullMarked
package dev.settle.template;

import org.jspecify.annotations.NullMarked;
