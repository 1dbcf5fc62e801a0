/** What a test's Job and its log say about the test. */
@NullMarked
package dev.settle.executor.verdict;

import org.jspecify.annotations.NullMarked;
