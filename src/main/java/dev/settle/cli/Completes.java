package dev.settle.cli;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says that an option or parameter names an object, so that a shell can offer the cluster's. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Completes {
    /** The name of one of settle's kinds, or {@code Node} or {@code Namespace}. */
    String value();
}
