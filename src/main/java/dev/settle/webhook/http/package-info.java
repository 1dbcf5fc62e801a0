/** Sending one request, signed, to an address that is allowed. */
@NullMarked
package dev.settle.webhook.http;

import org.jspecify.annotations.NullMarked;
