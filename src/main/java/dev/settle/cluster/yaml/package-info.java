/** YAML and JSON as kubectl reads them, with the line of every value. */
@NullMarked
package dev.settle.cluster.yaml;

import org.jspecify.annotations.NullMarked;
