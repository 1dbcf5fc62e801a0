package dev.settle.bench.commands;

import dev.settle.bench.stage.Programs;
import dev.settle.bench.stage.Sample;
import dev.settle.bench.stage.Stage;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Every command, once at each size. Each feature gets a cluster for each size, and its commands run there in turn. */
public record Commands(Programs programs, List<Integer> sizes) {
    /** The nodes of a cluster whose size is counted in other objects. */
    private static final int FEW_NODES = 10;

    public enum Feature {
        general("Tests"),
        sandbox("simulated nodes"),
        shim("nodes"),
        operation("nodes"),
        queue("nodes, Jobs and pods"),
        kubebench("KubebenchJobs"),
        executor("runs");

        private final String counts;

        Feature(String counts) {
            this.counts = counts;
        }
    }

    /** Whether every command did its work. A wrong exit code also ends its feature's column. */
    public boolean run(List<Feature> features, PrintWriter out) {
        out.printf(
                "%nOne run of each. A cell in bold costs more than %s times a fifth of the size.%n%n",
                Sample.FIVE_TIMES);
        out.println(line("Command", size -> String.format(Locale.ROOT, "N = %,d", size)));
        out.println("|---".repeat(sizes.size() + 1) + "|");
        boolean passed = true;
        for (Feature feature : features) {
            Map<String, Map<Integer, Sample>> rows = new LinkedHashMap<>();
            for (int size : sizes) {
                passed &= column(feature, size, rows);
            }
            out.println(line("**" + feature + ": N " + feature.counts + "**", size -> ""));
            rows.forEach((name, samples) -> out.println(line(name, size -> cell(samples, size))));
        }
        return passed;
    }

    private boolean column(Feature feature, int size, Map<String, Map<Integer, Sample>> rows) {
        List<Exception> failures = new ArrayList<>();
        BiConsumer<String, Sample> row = (name, sample) -> {
            System.err.printf(Locale.ROOT, "%,d: %s: %s%n", size, name, sample.detailed());
            rows.computeIfAbsent(name, absent -> new HashMap<>()).put(size, sample);
        };
        try (Stage stage = new Stage(programs, feature.counts.startsWith("nodes") ? size : FEW_NODES)) {
            Script script = new Script(stage, size, row, failures::add);
            switch (feature) {
                case general -> General.manifests(script);
                case sandbox -> General.sandbox(script);
                case shim -> OnNodes.shim(script);
                case operation -> OnNodes.operation(script);
                case queue -> OnNodes.queue(script);
                case kubebench -> Runs.kubebench(script);
                case executor -> Runs.executor(script);
            }
        } catch (IOException | RuntimeException e) {
            failures.add(e);
        }
        failures.forEach(e -> System.err.printf(Locale.ROOT, "%,d: %s failed: %s%n", size, feature, e));
        return failures.isEmpty();
    }

    private String line(String first, Function<Integer, String> cell) {
        return sizes.stream().map(cell).collect(Collectors.joining(" | ", "| " + first + " | ", " |"));
    }

    static String cell(Map<Integer, Sample> samples, int size) {
        Sample sample = samples.get(size);
        if (sample == null) {
            return "failed, or not reached";
        }
        Sample fifth = samples.get(size / 5);
        if (fifth == null || sample.seconds() <= Sample.FIVE_TIMES * fifth.seconds()) {
            return sample.brief();
        }
        return String.format(Locale.ROOT, "**%s (%.1fx)**", sample.brief(), sample.seconds() / fifth.seconds());
    }
}
