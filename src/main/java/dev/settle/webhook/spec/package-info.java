/** A Webhook's spec: checking it, resolving what it refers to, and rendering it for an event. */
@NullMarked
package dev.settle.webhook.spec;

import org.jspecify.annotations.NullMarked;
