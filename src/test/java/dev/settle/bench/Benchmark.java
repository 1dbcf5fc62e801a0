package dev.settle.bench;

import dev.settle.bench.commands.Commands;
import dev.settle.bench.soak.Soak;
import dev.settle.bench.stage.Programs;
import dev.settle.bench.stage.Sample;
import dev.settle.bench.stage.Stage;
import dev.settle.bench.stage.Stage.Trial;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The project's benchmark. It times the installed settle from outside, on the sandbox's real API server. */
@Command(
        name = "benchmark",
        description = "Time settle against a bare client and kubectl, and print Markdown tables.",
        showDefaultValues = true,
        sortOptions = false)
public final class Benchmark implements Callable<Integer> {
    @Parameters(
            paramLabel = "SUITE",
            description = "Any of ${COMPLETION-CANDIDATES}; all but the last two if none is named.")
    private List<Suite> suites = new ArrayList<>();

    @Option(names = "--settle", description = "The program to time.")
    String settle = "settle";

    @Option(names = "--kubectl", description = "The program to compare it with.")
    String kubectl = "kubectl";

    @Option(names = "--size", description = "Nodes. The other counts follow: 5 and 20 times as many, and half.")
    int size = 1000;

    @Option(names = "--runs", description = "How often each side is run, in turn with the others.")
    int runs = 5;

    @Option(names = "--sizes", split = ",", paramLabel = "N", description = "For commands: its columns.")
    List<Integer> sizes = List.of(10, 1000, 5000);

    @Option(
            names = "--features",
            split = ",",
            paramLabel = "NAME",
            description = "For commands: only these of ${COMPLETION-CANDIDATES}.")
    List<Commands.Feature> features = List.of(Commands.Feature.values());

    @Option(names = "--minutes", description = "How long soak runs. Under 18, memory may not be judged.")
    int minutes = 20;

    @Option(
            names = "--postgres",
            defaultValue = "${env:SETTLE_TEST_POSTGRES}",
            description = "For soak: postgresql://USER@HOST:PORT/DATABASE, in which it makes a schema and drops it.")
    String postgres;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private enum Suite {
        shim,
        scale,
        queue,
        start,
        runs,
        operation,
        commands,
        soak
    }

    public static void main(String[] args) {
        if (new CommandLine(new Benchmark()).execute(args) != 0) {
            throw new IllegalStateException("the benchmark did not finish, or a check failed");
        }
    }

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        if (size < 10 || runs < 1 || sizes.stream().anyMatch(column -> column < 10)) {
            throw new IllegalArgumentException("--size and --sizes must be at least 10, and --runs at least 1");
        }
        PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        if (suites.contains(Suite.soak)) {
            if (suites.size() > 1 || minutes < 1 || postgres == null) {
                throw new IllegalArgumentException("soak runs alone, for at least a minute, and needs --postgres");
            }
            return new Soak(programs(), minutes, out).run(postgres) ? 0 : 1;
        }
        Set<Suite> compared = suites.isEmpty() ? EnumSet.range(Suite.shim, Suite.operation) : EnumSet.copyOf(suites);
        boolean commands = compared.remove(Suite.commands);
        out.printf(
                "%d processors, %s on %s.%n",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"));
        if (!compared.isEmpty()) {
            out.printf("%nMedians of %d alternating runs.%n%n%s%n", runs, Row.HEADER);
        }
        for (Suite suite : compared) {
            rows(suite).forEach(out::println);
        }
        return !commands || new Commands(programs(), sizes).run(features, out) ? 0 : 1;
    }

    private Programs programs() {
        return new Programs(settle, kubectl);
    }

    Stage stage(int nodes) throws IOException {
        return new Stage(programs(), nodes);
    }

    private List<Row> rows(Suite suite) throws IOException {
        return switch (suite) {
            case shim -> new Rollouts(this).againstTheFloor();
            case scale -> new Rollouts(this).atFiveTimesTheSize();
            case queue -> new Reads(this).queueSync();
            case start -> new Reads(this).startUp();
            case runs -> new Batches(this).benchmarksAndTests();
            case operation -> new Batches(this).operation();
            case commands, soak -> throw new IllegalArgumentException(suite + " has a table of its own");
        };
    }

    /** The median of each trial. They take turns, so that a slow minute costs all of them alike. */
    List<Sample> alternate(Trial... trials) throws IOException {
        List<List<Sample>> samples = new ArrayList<>();
        List.of(trials).forEach(trial -> samples.add(new ArrayList<>()));
        for (int run = 1; run <= runs; run++) {
            for (int i = 0; i < trials.length; i++) {
                Sample sample = trials[i].run();
                System.err.printf("run %d, side %d of %d: %s%n", run, i + 1, trials.length, sample.detailed());
                samples.get(i).add(sample);
            }
        }
        return samples.stream().map(Sample::median).toList();
    }
}
