/** CSV, decimal numbers and pieces of messages. */
@NullMarked
package dev.settle.text;

import org.jspecify.annotations.NullMarked;
