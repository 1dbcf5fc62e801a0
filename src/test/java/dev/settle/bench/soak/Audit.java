package dev.settle.bench.soak;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.settle.bench.soak.Controller.Memory;
import dev.settle.bench.soak.Piece.Sort;
import dev.settle.bench.stage.Sample;
import dev.settle.webhook.Receiver;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Compares what came of a run with what should have, and prints a table row for each check. */
final class Audit {
    private static final int WARM_UP_SAMPLES = 2;
    private static final int COMPARED_SAMPLES = 3;
    private static final double MOST_GROWTH = 1.1;

    private final List<Piece> pieces;
    private final PrintWriter out;
    private boolean passed = true;

    Audit(List<Piece> pieces, PrintWriter out) {
        this.pieces = pieces;
        this.out = out;
        out.println("| Check | Found | Holds |\n|---|---|---|");
    }

    boolean passed() {
        return passed;
    }

    void ends(Churn churn) {
        row(
                "Every piece of work ended as it should",
                pieces.stream().collect(groupingBy(piece -> piece.sort().word(), TreeMap::new, counting())) + ", "
                        + pieces.stream().filter(Piece::fails).count() + " of them meant to fail",
                pieces.stream()
                        .filter(piece -> !churn.endedAsExpected(piece))
                        .map(Piece::name)
                        .toList());
    }

    void jobs(List<String> found) {
        Stream<String> wanted = pieces.stream().flatMap(p -> Collections.nCopies(p.jobs(), p.name()).stream());
        row("One Job for each step", found.size() + " Jobs", differences(wanted.toList(), found));
    }

    void stored(List<String> found) {
        Stream<String> wanted = of(Sort.JOB).map(job -> job.name() + (job.fails() ? " failed 1" : " succeeded 1"));
        row("Every queued job is stored, with its pod", found.size() + " rows", differences(wanted.toList(), found));
    }

    /** Delivery is at least once: the request that a fault cut short may come again, but before any other. */
    void events(List<Receiver.Request> requests) {
        List<String> found = new ArrayList<>();
        List<String> disorder = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        String last = "";
        for (Receiver.Request request : requests) {
            String event =
                    request.type() + " " + request.json().at("/work/name").asText();
            if (ids.add(request.id())) {
                found.add(event);
            } else if (!request.id().equals(last)) {
                disorder.add(event + " came again later");
            }
            last = request.id();
        }
        row(
                "Every event was delivered",
                found.size() + " events, " + (requests.size() - found.size()) + " repeated with the same id",
                differences(eventsOf(pieces.stream()), found));
        List<List<String>> sequences = Stream.of(Sort.values())
                .flatMap(sort -> sort.takesTurns() ? Stream.of(eventsOf(of(sort))) : of(sort).map(Piece::events))
                .toList();
        sequences.stream()
                .filter(wanted -> !found.stream()
                        .filter(Set.copyOf(wanted)::contains)
                        .toList()
                        .equals(wanted))
                .forEach(wanted -> disorder.add("the sequence from " + wanted.get(0)));
        row("Events came in order", sequences.size() + " sequences", disorder);
    }

    void memory(List<Memory> samples) {
        flat("Live heap is flat", samples, Memory::heap);
        flat("Resident memory is flat", samples, Memory::resident);
    }

    private void flat(String check, List<Memory> samples, ToDoubleFunction<Memory> part) {
        List<Memory> warm = samples.stream().skip(WARM_UP_SAMPLES).toList();
        if (warm.size() < 2 * COMPARED_SAMPLES) {
            out.printf("| %s | The last process ran for too short a time | not judged |%n", check);
            return;
        }
        double early = Sample.median(warm.subList(0, COMPARED_SAMPLES), part);
        double late = Sample.median(warm.subList(warm.size() - COMPARED_SAMPLES, warm.size()), part);
        row(
                check,
                String.format(
                        Locale.ROOT,
                        "%.1f MiB, and %.1f MiB %d minutes later",
                        early,
                        late,
                        warm.size() - COMPARED_SAMPLES),
                late <= early * MOST_GROWTH ? List.of() : List.of("it grew by more than a tenth"));
    }

    private Stream<Piece> of(Sort sort) {
        return pieces.stream().filter(piece -> piece.sort() == sort);
    }

    private static List<String> eventsOf(Stream<Piece> some) {
        return some.flatMap(piece -> piece.events().stream()).toList();
    }

    private static List<String> differences(List<String> wanted, List<String> found) {
        Map<String, Long> want = wanted.stream().collect(groupingBy(Function.identity(), counting()));
        Map<String, Long> have = found.stream().collect(groupingBy(Function.identity(), counting()));
        return Stream.concat(wanted.stream(), found.stream())
                .distinct()
                .filter(item -> !want.getOrDefault(item, 0L).equals(have.get(item)))
                .map(item -> item + ": " + have.getOrDefault(item, 0L) + " instead of " + want.getOrDefault(item, 0L))
                .toList();
    }

    void row(String check, String found, List<String> faults) {
        passed &= faults.isEmpty();
        out.printf("| %s | %s | %s |%n", check, found, faults.isEmpty() ? "yes" : "no: " + String.join("; ", faults));
    }
}
