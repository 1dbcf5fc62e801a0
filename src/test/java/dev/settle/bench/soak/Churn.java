package dev.settle.bench.soak;

import dev.settle.bench.soak.Piece.Sort;
import dev.settle.cluster.Api;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.KubeObject;
import dev.settle.sandbox.LocalCluster;
import dev.settle.sandbox.sim.Behaviour;
import dev.settle.testing.FileServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;

/** Keeps work of every sort coming, notes how each piece ends, and deletes it, so that the cluster does not grow. */
final class Churn implements AutoCloseable {
    /** Long enough that a fault nearly always finds some work under way. */
    private static final int POD_SECONDS = 3;

    private final Api api;
    private final FileServer downloads = new FileServer();
    private final List<Piece> pieces = new ArrayList<>();
    private final Set<Piece> open = new LinkedHashSet<>();
    private final Set<Piece> created = new HashSet<>();
    private final Map<Piece, Boolean> asExpected = new HashMap<>();
    private final Map<String, String> pieceOfJob = new ConcurrentHashMap<>();
    private int round;

    Churn(LocalCluster cluster) {
        api = cluster.api();
        cluster.simulation().onJob(job -> pieceOfJob.computeIfAbsent(job.uid(), uid -> pieceOf(job)));
        cluster.simulation().script(Churn::behaviour);
    }

    private static String pieceOf(KubeObject job) {
        Matcher name = Piece.NAME.matcher(job.json().toString());
        return name.find() ? name.group() : job.name();
    }

    private static Behaviour behaviour(KubeObject pod, String container) {
        if (!pod.text("/spec/containers/0/name").equals(container)) {
            return Behaviour.USUAL;
        }
        Behaviour end = pod.text("/spec/containers/0/args/0").equals("agent")
                ? Behaviour.USUAL
                : pod.text("/spec/containers/0/image").equals(Piece.FAILING_IMAGE)
                        ? Behaviour.fail(1, "")
                        : Behaviour.succeed("");
        Behaviour.Hold running = Behaviour.hold();
        running.next().completeOnTimeout(end, POD_SECONDS, TimeUnit.SECONDS);
        return running;
    }

    /** One more piece of each sort, whether or not the controller keeps up. */
    void add() {
        round++;
        for (Sort sort : Sort.values()) {
            if (!sort.takesTurns() || open.stream().noneMatch(piece -> piece.sort() == sort)) {
                Piece piece = new Piece(sort, round);
                pieces.add(piece);
                open.add(piece);
            }
        }
    }

    void advance() {
        try {
            open.removeIf(this::advance);
        } catch (ApiException e) {
            // The API server is away. Whatever else it may be shows as work that never ends.
            System.err.println("the work waits: " + e.getMessage());
        }
    }

    /** Whether it is over. */
    private boolean advance(Piece piece) {
        if (!created.contains(piece)) {
            api.apply(piece.object(downloads), false);
            created.add(piece);
            return false;
        }
        Optional<KubeObject> found = api.get(piece.ref());
        if (found.isEmpty()) {
            asExpected.putIfAbsent(piece, piece.sort() == Sort.JOB);
            return true;
        }
        KubeObject object = found.get();
        if (object.at("/status/observedGeneration").asLong() == object.generation()
                && (object.is("Ready") || object.is("Stalled"))) {
            if (object.is("Stalled") != piece.fails()) {
                System.err.println(piece.name() + " ended as " + object.at("/status"));
            }
            asExpected.putIfAbsent(piece, object.is("Stalled") == piece.fails());
            if (piece.sort() == Sort.SHIM) {
                return true;
            }
            api.delete(object, false);
        }
        return false;
    }

    boolean isIdle() {
        return open.isEmpty();
    }

    List<Piece> pieces() {
        return List.copyOf(pieces);
    }

    boolean endedAsExpected(Piece piece) {
        return !open.contains(piece) && asExpected.get(piece);
    }

    /** For each Job that there ever was, the name of its piece. */
    List<String> jobs() {
        return List.copyOf(pieceOfJob.values());
    }

    @Override
    public void close() {
        downloads.close();
    }
}
