/** Testkube's Webhooks: the starts and ends of every feature's work, sent over HTTP from an outbox in the cluster. */
@NullMarked
package dev.settle.webhook;

import org.jspecify.annotations.NullMarked;
