package dev.settle.operation.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Names;
import dev.settle.reconcile.Outcome;
import dev.settle.reconcile.Requests;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What people have asked of a tree, read from its root. Parents and tasks both judge by this, so they agree at once. */
public final class Controls {
    /** Holds the work while it is {@code true}. */
    public static final String PAUSED = Requests.PREFIX + "paused";
    /** The ids of steps that may run, with commas between, or {@link #EVERY_STEP}. */
    public static final String APPROVE = Requests.PREFIX + "approve";
    /** The ids of failed steps to pass over, with commas between. */
    public static final String SKIP = Requests.PREFIX + "skip";

    public static final String EVERY_STEP = "all";

    /** These may change while the work is under way. */
    private static final List<String> LIVE_FIELDS =
            List.of("paused", "drain", "window", "imagePullSecrets", "recoveryMode");

    private final KubeObject root;
    private final String digest;
    private final Set<String> approved;
    private final Set<String> skipped;

    private Controls(KubeObject root) {
        this.root = root;
        ObjectNode work = root.at("/spec") instanceof ObjectNode spec ? spec.deepCopy() : Json.object();
        this.digest = Names.digest(work.remove(LIVE_FIELDS));
        this.approved = idsIn(root, APPROVE);
        this.skipped = idsIn(root, SKIP);
    }

    public static Controls of(KubeObject root) {
        return root.derive(Controls.class, Controls::new);
    }

    /** Stands for the part of the spec that is frozen at the start. */
    public String specDigest() {
        return digest;
    }

    /** What an object's status keeps as its {@code specDigest}: only a root has one, from its start on. */
    public @Nullable String frozenDigest(KubeObject object, boolean started) {
        String frozen = root.text("/status/specDigest");
        if (!started || !object.uid().equals(root.uid())) {
            return null;
        }
        return frozen.isEmpty() ? digest : frozen;
    }

    public boolean specChanged() {
        String frozen = root.text("/status/specDigest");
        return !frozen.isEmpty() && !frozen.equals(digest);
    }

    /** As at the start: editing the mode must not turn a command that is under way into a real one. */
    public boolean dryRun() {
        return mode().equals(OperationSpec.Mode.DryRun.name());
    }

    private String mode() {
        String frozen = root.text("/status/plan/executionMode");
        return frozen.isEmpty() ? root.text("/spec/executionMode") : frozen;
    }

    public boolean paused() {
        return root.at("/spec/paused").asBoolean()
                || root.annotation(PAUSED).orElse("").equals("true");
    }

    /** Whether the work is to end after the current command. An abort cannot be taken back once it has ended it. */
    public boolean stopping() {
        return root.terminating()
                || root.annotation(Requests.CANCEL).isPresent()
                || Life.of(root).aborted();
    }

    /** Why no command may begin, if a person is the reason. */
    public Optional<Outcome> hold() {
        if (specChanged()) {
            return Optional.of(new Outcome.Blocked(
                    "SpecChanged",
                    "the spec of " + root + " changed after its start; restore it, or " + hint("abort")));
        }
        return paused() ? Optional.of(new Outcome.Blocked("Paused", "paused; " + hint("resume"))) : Optional.empty();
    }

    public boolean awaitsApproval(KubeObject task) {
        return mode().equals(OperationSpec.Mode.Controlled.name())
                && TaskStatus.of(task).attempt() == null
                && !Life.of(task).failed()
                && !approved.contains(EVERY_STEP)
                && !approved.contains(TaskStatus.stepId(task));
    }

    public boolean skips(KubeObject task) {
        return skipped.contains(TaskStatus.stepId(task));
    }

    public String retryRequest() {
        return root.annotation(Requests.RETRY).orElse("");
    }

    /** Changes when the spec does or a retry is asked for. Until then, what was refused stays refused. */
    public String proposal() {
        return Names.digest(digest, retryRequest());
    }

    private boolean retriedSince(@Nullable String seen) {
        return seen != null && !retryRequest().isEmpty() && !retryRequest().equals(seen);
    }

    /** What has been asked about a failed task, and not yet done. */
    public Optional<TaskSpec.Recovery> recovery(KubeObject task) {
        TaskStatus status = TaskStatus.of(task);
        TaskSpec.Recovery own = TaskSpec.of(task).recoveryMode();
        if (stopping() || Life.of(task).aborted()) {
            return Optional.empty();
        } else if (own != null && task.generation() != status.recoveredGeneration()) {
            return Optional.of(own);
        } else if (skips(task)) {
            return Optional.of(TaskSpec.Recovery.SkipFailedCommand);
        }
        return retriedSince(status.failedAt()) ? Optional.of(TaskSpec.Recovery.RetryFailedCommand) : Optional.empty();
    }

    /** The command line that makes a request of this tree. */
    public String hint(String verb) {
        return "run `settle operation " + verb + " " + (root.kind().equals(Kinds.OPERATION) ? root.name() : root) + "`";
    }

    private static Set<String> idsIn(KubeObject root, String annotation) {
        return Set.copyOf(List.of(root.annotation(annotation).orElse("").split(",", -1)));
    }
}
