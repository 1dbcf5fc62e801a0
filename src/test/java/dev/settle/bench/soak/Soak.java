package dev.settle.bench.soak;

import dev.settle.bench.stage.Cable;
import dev.settle.bench.stage.Programs;
import dev.settle.bench.stage.Work;
import dev.settle.cli.Features;
import dev.settle.sandbox.LocalCluster;
import dev.settle.sandbox.SandboxNodes;
import dev.settle.testing.TestCluster;
import dev.settle.webhook.Receiver;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Runs {@code controller serve} with steady work for every feature while things break, and then audits the result. */
public final class Soak {
    private static final int ROUND_SECONDS = 6;
    private static final int DRAIN_SECONDS = 120;

    /** How long nothing more must happen at the end, so that work which is done twice has time to show. */
    private static final int QUIET_SECONDS = 10;

    private final Programs programs;
    private final int seconds;
    private final PrintWriter out;
    private long start;

    public Soak(Programs programs, int minutes, PrintWriter out) {
        this.programs = programs;
        this.seconds = 60 * minutes;
        this.out = out;
    }

    /** Whether every check held. */
    public boolean run(String postgres) throws IOException, SQLException, InterruptedException {
        Path logs = Files.createTempDirectory("settle-soak-logs-");
        System.err.println("The controller's log and heap histograms are in " + logs);
        try (Database database = new Database(postgres);
                Receiver receiver = new Receiver();
                Cable toStore = new Cable(database.url(), Duration.ZERO);
                Cable toReceiver = new Cable(receiver.url(), Duration.ZERO);
                LocalCluster cluster = LocalCluster.start(
                        Files.createTempDirectory("settle-soak-"), Features.agents(), System.getenv(), this::say);
                Churn churn = new Churn(cluster);
                Controller controller = new Controller(prepare(cluster, toStore, toReceiver), logs)) {
            Runtime.getRuntime().addShutdownHook(new Thread(controller::close));
            // What the first sync of a store finds is history, and raises no events.
            TestCluster.eventually().ignoreExceptions().until(database::hasSynced);
            Faults faults = new Faults(seconds, controller, cluster.controlPlane(), toStore, toReceiver, this::say);
            start = System.nanoTime();
            stress(churn, faults, controller);
            drain(churn, receiver);

            out.printf("A soak of %d min, with %s.%n%n", seconds / 60, faults);
            Audit audit = new Audit(churn.pieces(), out);
            audit.ends(churn);
            audit.jobs(churn.jobs());
            audit.events(receiver.accepted());
            audit.stored(database.queuedJobs());
            audit.memory(controller.memory());
            controller.replaceIfItExited();
            audit.row("`serve` never exited by itself", controller.ownExits().size() + " exits", controller.ownExits());
            return audit.passed();
        }
    }

    /** Returns the command that serves. */
    private ProcessBuilder prepare(LocalCluster cluster, Cable toStore, Cable toReceiver)
            throws IOException, InterruptedException {
        cluster.addNodes(SandboxNodes.of(1, 2));
        Process install = command(cluster, "controller", "install", "--crds-only")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (install.waitFor() != 0) {
            throw new IOException("could not install the CRDs");
        }
        Piece.setting(toReceiver.url()).parallelStream().forEach(cluster.api()::create);
        return command(cluster, "controller", "serve", "--port", "0", "--store", toStore.url(), "--collect");
    }

    private ProcessBuilder command(LocalCluster cluster, String... args) {
        return programs.in(cluster.folder(), programs.settle(), args);
    }

    private void stress(Churn churn, Faults faults, Controller controller) throws IOException, InterruptedException {
        for (int second = 0; second <= seconds; second++) {
            TimeUnit.NANOSECONDS.sleep(start + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
            controller.replaceIfItExited();
            if (second % 60 == 0 && second > 0) {
                Controller.Memory now = controller.measure(second / 60);
                say(String.format(Locale.ROOT, "live heap %.1f MiB, resident %.1f MiB", now.heap(), now.resident()));
            }
            if (second % ROUND_SECONDS == 0) {
                churn.add();
            }
            if (second % 2 == 0 && !faults.apiServerIsAway()) {
                churn.advance();
            }
            faults.at(second);
        }
    }

    private static void drain(Churn churn, Receiver receiver) throws InterruptedException {
        int events =
                churn.pieces().stream().mapToInt(piece -> piece.events().size()).sum();
        int quiet = 0;
        for (int second = 0; second < DRAIN_SECONDS && quiet < QUIET_SECONDS; second++) {
            TimeUnit.SECONDS.sleep(1);
            churn.advance();
            quiet = churn.isIdle() && Work.events(receiver) >= events ? quiet + 1 : 0;
        }
    }

    private void say(String news) {
        long second = start == 0 ? 0 : TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
        System.err.printf("%d:%02d %s%n", second / 60, second % 60, news);
    }
}
