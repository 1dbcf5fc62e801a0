/** Events on their way to a receiver, kept in ConfigMaps. */
@NullMarked
package dev.settle.webhook.outbox;

import org.jspecify.annotations.NullMarked;
