package dev.settle.bench.commands;

import static dev.settle.bench.commands.Script.counts;
import static dev.settle.bench.commands.Script.prints;
import static dev.settle.operation.model.Kinds.OPERATION;
import static dev.settle.operation.model.Kinds.TASK;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.bench.commands.Script.Check;
import dev.settle.bench.stage.InstantJobs;
import dev.settle.bench.stage.QueuedJobs;
import dev.settle.bench.stage.Sample;
import dev.settle.bench.stage.Server;
import dev.settle.bench.stage.Stage;
import dev.settle.bench.stage.Work;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The features whose size is the number of nodes. */
final class OnNodes {
    private static final String A_NODE = "\\bnode-\\d+";
    private static final String A_JOB = "\\bjob-\\d+";

    private OnNodes() {}

    static void shim(Script script) throws IOException {
        int n = script.size();
        Stage stage = script.stage();
        List<KubeObject> shim = List.of(Work.shim(Work.AT_ONCE));
        stage.write("shim.json", shim);
        script.time("shim install -f shim.json --dry-run", prints(1, n + " nodes"));
        stage.withMatureCrds();
        try (InstantJobs jobs = InstantJobs.bare(stage.api())) {
            Check installed = script.leaves(n, Kind.NODE, Work::isProvisioned).and(counts(n, "Jobs", jobs::count));
            script.time("shim install -f shim.json -y", installed);
            script.time("shim install -f shim.json -y, again", installed);
            script.time("shim status", prints(1, n + "/" + n));
            script.time("shim status bench", prints(n, A_NODE + ".*provisioned"));
            script.time(
                    "shim uninstall bench -y",
                    script.leaves(0, Kind.NODE, Work::isProvisioned).and(counts(2 * n, "Jobs", jobs::count)));
            script.serve("A Shim", 0, shim, () -> {
                stage.expect(n, Kind.NODE, Work::isProvisioned);
                Stage.expect("Jobs", jobs.count(), 3L * n);
            });
        }
    }

    /** The first operation passes every node and then fails twice on one, so that there is something to steer. */
    static void operation(Script script) throws IOException {
        int n = script.size();
        Stage stage = script.stage();
        JsonNode all = Work.group("all", Json.object("concurrency", 10), Work.PASS);
        JsonNode fail = Json.object("fail", Map.of());
        JsonNode last = Work.group("last", Json.object("nodeFilter", "Head"), fail, fail);
        stage.write("fails.json", List.of(Work.operation("fails", "Auto", all, last)));
        stage.write("controlled.json", List.of(Work.operation("controlled", "Controlled", all)));
        script.time("operation apply -f fails.json --dry-run", prints(1, "01-all on node-0, "));
        stage.withMatureCrds();
        Check failed = script.leaves(n, TASK, "Ready").and(script.leaves(1, OPERATION, "Stalled"));
        script.time("operation apply -f fails.json -y, ten nodes at a time", 1, failed);
        script.time("operation status", prints(2, "01-all: Succeeded|02-last: Failed"));
        script.time("operation retry fails -y", 1, failed.and(asked(script, "retry", 1)));
        script.time("operation skip fails -y", 1, failed.and(asked(script, "skip", 1)));
        script.time("operation abort fails -y", failed.and(asked(script, "cancel", 1)));
        stage.settle("operation", "apply", "-f", "controlled.json", "-y").await(3);
        Check approved = script.leaves(n + 10, TASK, "Ready");
        script.time("operation pause controlled", asked(script, "paused", 1));
        script.time("operation resume controlled -y", 3, asked(script, "paused", 0));
        script.time("operation approve controlled -y, for ten nodes", n > 10 ? 3 : 0, approved);
        if (n > 10) {
            stage.settle("operation", "abort", "controlled", "-y").await();
        }
        script.serve(
                "An Operation",
                2,
                List.of(Work.operation("served", "Auto", all)),
                () -> stage.expect(2 * n + 10, TASK, task -> task.is("Ready")));
    }

    private static Check asked(Script script, String request, int operations) {
        return script.leaves(
                operations,
                OPERATION,
                operation -> operation.annotation("settle.dev/" + request).isPresent());
    }

    static void queue(Script script) throws IOException {
        int n = script.size();
        Stage stage = script.stage();
        QueuedJobs.add(stage.api(), n, n, 1);
        QueuedJobs.addTooLarge(stage.api(), "large");
        script.time(
                "queue sync, into an empty store",
                ended -> stage.settle("queue", "jobs", "--no-sync").printing(n, A_JOB));
        script.time("queue sync, again", prints(3, " synced "));
        script.time("queue status", prints(QueuedJobs.QUEUES, "^team-\\d.* cpu "));
        script.time("queue jobs", prints(n, A_JOB));
        script.time("queue jobs --no-sync", prints(n, A_JOB));
        script.time("queue nodes", prints(n, A_NODE));
        script.time("queue why large", prints(1, "^LargerThanAnyNode"));
        Sample sample = new Server(stage, "--store=served.db").firstSync();
        stage.settle("queue", "jobs", "--no-sync", "--store=served.db").printing(n, A_JOB);
        script.rows().accept("The first sync under `serve`, with its start", sample);
    }
}
