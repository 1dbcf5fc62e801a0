package dev.settle.executor.model;

import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import java.time.Instant;

/**
 * What tells one run of a test from another.
 *
 * @param id 24 hex digits, as in Testkube: the name of the Job and of the test's container
 * @param name the TestExecution's
 */
public record Identity(String id, String namespace, String name, int number, Instant start) {
    /** For a Job that is only looked at. */
    public static Identity sample(String namespace) {
        return new Identity("e" + "0".repeat(23), namespace, "sample", 1, Instant.EPOCH);
    }

    /** It starts with a letter, so that YAML reads an unquoted {@code {{ .Name }}} as text. */
    public static String idOf(KubeObject run) {
        String digits = Names.digest(run.uid(), 1) + Names.digest(run.uid(), 2);
        return "e" + digits.substring(0, 23);
    }

    public String initContainer() {
        return id + "-init";
    }

    /** Holds the secret values that were written inline. */
    public String secretName() {
        return id + "-vars";
    }
}
