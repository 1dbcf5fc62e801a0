/** The HTML report: one file, with no script and nothing to fetch. */
@NullMarked
package dev.settle.kubebench.report;

import org.jspecify.annotations.NullMarked;
