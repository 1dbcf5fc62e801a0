/** CSV and decimal numbers. */
@NullMarked
package dev.settle.text;

import org.jspecify.annotations.NullMarked;
