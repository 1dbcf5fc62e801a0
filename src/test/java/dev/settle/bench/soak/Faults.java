package dev.settle.bench.soak;

import dev.settle.bench.stage.Cable;
import dev.settle.sandbox.ControlPlane;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What breaks when. Each round has every fault once, in a seeded order, and an outage overlaps the next fault. */
final class Faults {
    /** No multiple of the rhythm of the work, so that faults meet it at different points. */
    private static final int GAP_SECONDS = 37;

    /** The rest of the run belongs to one process, whose memory can then show a trend. */
    private static final double KILLING_PART = 0.55;

    private final int seconds;
    private final int gap;
    private final Controller controller;
    private final ControlPlane controlPlane;
    private final Cable toStore;
    private final Cable toReceiver;
    private final Consumer<String> log;
    private final Random random = new Random(1);
    private final List<Fault> round = new ArrayList<>();
    private final Map<Fault, Integer> endsAt = new EnumMap<>(Fault.class);
    private final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);

    private enum Fault {
        KILL("kill -9", 0),
        API_SERVER("API server away", 0.4),
        STORE("store away", 1.4),
        RECEIVER("receiver away", 1.4);

        final String text;
        final double gaps;

        Fault(String text, double gaps) {
            this.text = text;
            this.gaps = gaps;
        }
    }

    Faults(
            int seconds,
            Controller controller,
            ControlPlane controlPlane,
            Cable toStore,
            Cable toReceiver,
            Consumer<String> log) {
        this.seconds = seconds;
        this.gap = Math.min(GAP_SECONDS, seconds / 8);
        this.controller = controller;
        this.controlPlane = controlPlane;
        this.toStore = toStore;
        this.toReceiver = toReceiver;
        this.log = log;
    }

    /** To be called for each second of the run. */
    void at(int second) throws IOException {
        for (Fault fault : Fault.values()) {
            if (endsAt.remove(fault, second)) {
                end(fault);
                log.accept(fault.text + ": over");
            }
        }
        if (second == 0 || second % gap != 0 || second + 3 * gap > seconds) {
            return;
        }
        if (round.isEmpty()) {
            round.addAll(List.of(Fault.values()));
            Collections.shuffle(round, random);
        }
        Fault fault = round.remove(0);
        if (fault != Fault.KILL || second <= KILLING_PART * seconds) {
            log.accept(fault.text);
            counts.merge(fault, 1, Integer::sum);
            endsAt.put(fault, second + (int) (fault.gaps * gap));
            begin(fault);
        }
    }

    boolean apiServerIsAway() {
        return endsAt.containsKey(Fault.API_SERVER);
    }

    private void begin(Fault fault) throws IOException {
        switch (fault) {
            case KILL -> controller.replace();
            case API_SERVER -> controlPlane.stopApiServer();
            case STORE -> toStore.pull();
            case RECEIVER -> toReceiver.pull();
        }
    }

    private void end(Fault fault) throws IOException {
        switch (fault) {
            case KILL -> {}
            case API_SERVER -> controlPlane.startApiServer();
            case STORE -> toStore.plugIn();
            case RECEIVER -> toReceiver.plugIn();
        }
    }

    @Override
    public String toString() {
        return counts.entrySet().stream()
                .map(count -> count.getKey().text + " " + count.getValue() + "x")
                .collect(Collectors.joining(", "));
    }
}
