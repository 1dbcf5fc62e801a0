package dev.settle.cluster;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says which fabric8 model class a JSON field, or each element of a list of them, must fit. The field is checked
 * against the class but stays JSON, so that nothing is lost on the way to the pod.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Shape {
    /** {@code IntOrString.class} for a number or a string. */
    Class<?> value();
}
