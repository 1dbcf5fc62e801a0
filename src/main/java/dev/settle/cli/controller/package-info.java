/** {@code settle controller}. */
@NullMarked
package dev.settle.cli.controller;

import org.jspecify.annotations.NullMarked;
