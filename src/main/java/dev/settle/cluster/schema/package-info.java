/** What a record allows, as a check of a tree and as OpenAPI. */
@NullMarked
package dev.settle.cluster.schema;

import org.jspecify.annotations.NullMarked;
