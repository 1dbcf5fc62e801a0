/** What a receiver is told: the types of event, their JSON, and the same as a template sees it. */
@NullMarked
package dev.settle.webhook.event;

import org.jspecify.annotations.NullMarked;
