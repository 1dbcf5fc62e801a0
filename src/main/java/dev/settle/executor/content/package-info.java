/** The agent that fetches a test's content from a URL or a git repository. */
@NullMarked
package dev.settle.executor.content;

import org.jspecify.annotations.NullMarked;
