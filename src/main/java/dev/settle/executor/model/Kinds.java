package dev.settle.executor.model;

import dev.settle.cluster.Kind;

/** Testkube's kinds. */
public final class Kinds {
    public static final Kind EXECUTOR = new Kind("executor.testkube.io", "v1", "Executor", "executors", true);
    public static final Kind TEST = new Kind("tests.testkube.io", "v3", "Test", "tests", true);
    public static final Kind RUN = new Kind("tests.testkube.io", "v1", "TestExecution", "testexecutions", true);

    /** Read where a cluster has it from Testkube; settle has no CRD for it. */
    public static final Kind TEMPLATE = new Kind("tests.testkube.io", "v1", "Template", "templates", true);

    /** Read where a cluster has it from Testkube; settle has no CRD for it. */
    public static final Kind SOURCE = new Kind("tests.testkube.io", "v1", "TestSource", "testsources", true);

    private Kinds() {}
}
