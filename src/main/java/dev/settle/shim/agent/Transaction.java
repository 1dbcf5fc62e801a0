package dev.settle.shim.agent;

import dev.settle.cluster.Names;
import dev.settle.host.Causes;
import dev.settle.host.Host;
import dev.settle.shim.agent.Journal.Phase;
import dev.settle.shim.agent.Journal.Progress;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes files and restarts containerd, so that either all of it holds or the node is as it was. */
final class Transaction {
    /** A restart can kill the agent. One that it keeps asking for and never sees is given up. */
    private static final int RESTART_LIMIT = 2;

    private static final String UNCONFIRMED = "the agent was stopped before it saw containerd come back";

    private final Host host;
    private final Cri cri;

    Transaction(Host host, Cri cri) {
        this.host = host;
        this.cri = cri;
    }

    /**
     * @param service null if containerd need not restart
     * @param expected as in {@link Journal}
     * @throws IOException after undoing the change, with the cause and what became of the node
     */
    void run(ShimRequest request, List<FileChange> changes, @Nullable Service service, Map<String, String> expected)
            throws IOException {
        Journal journal = Journal.begin(host, Names.digest(request), changes, service, expected);
        try {
            if (service != null) {
                UndoTimer.arm(host, journal, service);
            }
            for (FileChange change : changes) {
                host.log((change instanceof FileChange.Deletion ? "removing " : "writing ") + change.path());
                change.applyTo(host.path(change.path()));
            }
        } catch (IOException e) {
            journal.restore(host);
            end(journal);
            boolean unusable = Causes.of(e).matches(".*(Read-only file system|noexec).*");
            throw new IOException(
                    Causes.of(e) + "; nothing was changed"
                            + (unusable ? ". Set the Shim's installDir or configPath to a place that can be used" : ""),
                    e);
        }
        if (service == null) {
            end(journal);
            return;
        }
        Optional<String> failure = confirm(enter(journal, Phase.RESTARTING, ""), service);
        if (failure.isPresent()) {
            throw new IOException(failure.get());
        }
    }

    /** Ends a change that a killed agent left, for whichever Shim. Its failure is this request's if they are the same. */
    void finishInterrupted(ShimRequest request) throws IOException {
        Optional<Journal> found = Journal.find(host);
        if (found.isEmpty()) {
            return;
        }
        Journal journal = found.get();
        Service service = journal.service();
        host.log("finishing a change that was interrupted while "
                + journal.progress().phase());
        if (service == null || journal.progress().phase() == Phase.WRITING) {
            journal.restore(host);
            end(journal);
            return;
        }
        Optional<String> failure = journal.progress().phase() == Phase.RESTARTING
                ? confirm(journal, service)
                : Optional.of(undo(journal, service));
        if (failure.isPresent() && journal.request().equals(Names.digest(request))) {
            throw new IOException(failure.get());
        }
        failure.ifPresent(host::log);
    }

    /** Ends the change, or undoes it and says why. */
    private Optional<String> confirm(Journal journal, Service service) throws IOException {
        if (UndoTimer.hasFired(host)) {
            journal.restore(host);
            end(journal);
            return Optional.of(UNCONFIRMED + ", so the node has undone the change by itself");
        }
        Instant start = Instant.now();
        try {
            requireExpected(journal, restart(journal, service));
        } catch (IOException e) {
            String cause = Causes.of(e)
                    + service.complaint(host, start)
                            .map(line -> " (" + line + ")")
                            .orElse("");
            host.log("rolling back: " + cause);
            return Optional.of(undo(enter(journal, Phase.RESTORING, cause), service));
        }
        end(journal);
        return Optional.empty();
    }

    private String undo(Journal journal, Service service) throws IOException {
        String cause = journal.progress().cause();
        List<String> kept = journal.restore(host);
        String outcome = kept.isEmpty()
                ? "the change was rolled back"
                : "the change was rolled back, except in " + String.join(", ", kept)
                        + ", which someone else has edited since";
        try {
            boolean restored = journal.progress().phase() == Phase.RESTARTING_RESTORED;
            restart(restored ? journal : enter(journal, Phase.RESTARTING_RESTORED, cause), service);
            outcome += ", and containerd is running again";
        } catch (IOException e) {
            outcome += ", but CONTAINERD IS NOT BACK and the node needs a person: " + Causes.of(e);
        }
        end(journal);
        return cause + "; " + outcome;
    }

    /** Restarts containerd, unless a killed agent has asked for that and it has happened. */
    private Map<String, String> restart(Journal journal, Service service) throws IOException {
        Progress progress = journal.progress();
        String before = progress.stamp();
        String stamp = service.stamp(host);
        if (progress.restarts() == 0 || stamp.equals(before)) {
            if (progress.restarts() >= RESTART_LIMIT) {
                throw new IOException(
                        "restarting containerd stopped the agent " + RESTART_LIMIT + " times, and never took effect");
            }
            journal.reaching(host, new Progress(progress.phase(), stamp, progress.restarts() + 1, progress.cause()));
            if (progress.restarts() > 0 || progress.phase() != Phase.RESTARTING) {
                UndoTimer.arm(host, journal, service);
            }
            service.restart(host);
            before = stamp;
        }
        return host.simulated() ? Map.of() : service.awaitRestart(host, cri, before);
    }

    private void requireExpected(Journal journal, Map<String, String> running) throws IOException {
        for (Map.Entry<String, String> handler : journal.expected().entrySet()) {
            if (!host.simulated() && !running.getOrDefault(handler.getKey(), "").equals(handler.getValue())) {
                throw new IOException("containerd restarted, but "
                        + (handler.getValue().isEmpty() ? "still has" : "did not load") + " the runtime "
                        + handler.getKey() + ", so it reads or is given another config; see the Shim's configPath");
            }
        }
    }

    private Journal enter(Journal journal, Phase phase, String cause) throws IOException {
        return journal.reaching(host, new Progress(phase, "", 0, cause));
    }

    /** The journal goes first: without it the timer does nothing. */
    private void end(Journal journal) throws IOException {
        Journal.end(host);
        Service service = journal.service();
        if (service != null) {
            UndoTimer.disarm(host, service);
        }
    }
}
