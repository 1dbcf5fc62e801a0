/** The checks that manifests get before any cluster is asked. */
@NullMarked
package dev.settle.cli.manifest;

import org.jspecify.annotations.NullMarked;
