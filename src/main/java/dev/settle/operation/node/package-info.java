/** What the API says about nodes, and what is done to them through it: cordons and drains. */
@NullMarked
package dev.settle.operation.node;

import org.jspecify.annotations.NullMarked;
