package dev.settle.webhook.event;

import dev.settle.reconcile.Transition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The names that {@code spec.events} may hold, and which of them a transition raises. */
public final class EventTypes {
    static final String TEST = "test";

    /** What event names call the work of each feature. */
    static final Map<String, String> WORK = Map.of(
            "executor", TEST, "shim", "shim", "operation", "operation", "kubebench", "benchmark", "queue", "job");

    private static final String PASSED = "passed";
    private static final Set<String> FAILURES = Set.of("failed", "aborted", "timeout");
    private static final List<String> OF_ANY_WORK = List.of("start-*", "end-*-success", "end-*-failed");
    private static final List<String> OF_TESTS =
            List.of("end-*-aborted", "become-*-up", "become-*-down", "become-*-failed", "become-*-aborted");
    private static final List<String> OF_TIMEOUTS = List.of("end-*-timeout", "become-*-timeout");
    private static final List<String> OF_WORKFLOWS =
            List.of("queue-*", "end-*-canceled", "end-*-not-passed", "become-*-canceled", "become-*-not-passed");

    /** The events that settle raises. */
    public static final List<String> RAISED = Stream.concat(
                    WORK.values().stream()
                            .sorted()
                            .flatMap(work -> named(work, List.of(OF_ANY_WORK, List.of("end-*")))),
                    named(TEST, List.of(OF_TESTS, OF_TIMEOUTS)))
            .toList();

    /** Testkube's events for suites and workflows, which settle does not run. */
    public static final List<String> NEVER_RAISED = Stream.concat(
                    named("testsuite", List.of(OF_ANY_WORK, OF_TESTS, OF_TIMEOUTS)),
                    named("testworkflow", List.of(OF_ANY_WORK, OF_TESTS, OF_WORKFLOWS)))
            .toList();

    private EventTypes() {}

    private static Stream<String> named(String work, List<List<String>> patterns) {
        return patterns.stream().flatMap(List::stream).map(pattern -> pattern.replace("*", work));
    }

    /**
     * In the order in which they are sent.
     *
     * @param onlyChanges leaves out the end of a test that ended as it did before
     */
    public static List<String> raisedBy(Transition transition, boolean onlyChanges) {
        String work = WORK.get(transition.feature());
        if (work == null
                || (work.equals(TEST)
                        && transition.object().at("/status/disableWebhooks").asBoolean())) {
            return List.of();
        } else if (transition.phase() == Transition.Phase.STARTED) {
            return List.of("start-" + work);
        } else if (!work.equals(TEST)) {
            return List.of(
                    "end-" + work + (transition.phase() == Transition.Phase.FAILED ? "-failed" : "-success"),
                    "end-" + work);
        }
        String previous = transition.object().text("/status/previousStatus");
        return verdict(transition)
                .map(status -> onlyChanges && status.equals(previous) ? List.<String>of() : ofTest(status, previous))
                .orElse(List.of("end-test"));
    }

    /** Empty for a run that ended well without passing, as a simulated one does. */
    static Optional<String> verdict(Transition ended) {
        String status = ended.object().text("/status/latestExecution/executionResult/status");
        if (ended.phase() == Transition.Phase.FAILED) {
            return Optional.of(FAILURES.contains(status) ? status : "failed");
        }
        return Optional.of(status).filter(PASSED::equals);
    }

    private static List<String> ofTest(String status, String previous) {
        boolean passed = status.equals(PASSED);
        List<String> types = new ArrayList<>(List.of("end-test-" + (passed ? "success" : status), "end-test"));
        // A first failure is news, but a first pass is no recovery.
        if (passed == FAILURES.contains(previous)) {
            types.add(passed ? "become-test-up" : "become-test-down");
        }
        if (!passed && !status.equals(previous)) {
            types.add("become-test-" + status);
        }
        return types;
    }
}
