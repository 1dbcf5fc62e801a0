/** Which proxy the environment names for a URL. */
@NullMarked
package dev.settle.proxy;

import org.jspecify.annotations.NullMarked;
