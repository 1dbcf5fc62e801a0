/** What runs the controller in a cluster: its objects, their rights, and putting them in and taking them out. */
@NullMarked
package dev.settle.serve.install;

import org.jspecify.annotations.NullMarked;
