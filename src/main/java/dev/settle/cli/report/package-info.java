/** The files that a pipeline shows: JUnit XML and a Markdown summary. */
@NullMarked
package dev.settle.cli.report;

import org.jspecify.annotations.NullMarked;
