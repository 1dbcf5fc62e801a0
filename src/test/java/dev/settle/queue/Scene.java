package dev.settle.queue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.testing.Cli;
import dev.settle.testing.TestCluster;
import java.util.List;
import java.util.Map;

/** Puts fixtures on the sandbox, in the test's namespace. */
record Scene(TestCluster cluster) {
    Cli cli() {
        return Cli.in(cluster.environment());
    }

    KubeObject create(KubeObject fixture) {
        ObjectNode json = fixture.json()
                .deepCopy()
                .put("apiVersion", fixture.kind().apiVersion())
                .put("kind", fixture.kind().name());
        json.withObjectProperty("metadata").remove(List.of("uid", "creationTimestamp"));
        if (fixture.namespace().equals("team")) {
            json.withObjectProperty("metadata").put("namespace", cluster.namespace());
        }
        json.findValues("containers")
                .forEach(containers ->
                        containers.forEach(container -> ((ObjectNode) container).put("image", "busybox:1.37")));
        json.findParents("containers").forEach(spec -> ((ObjectNode) spec).put("restartPolicy", "Never"));
        return cluster.api().create(new KubeObject(fixture.kind(), json));
    }

    /** A Job that asks to be collected at once, when the sandbox has run it to its end. */
    KubeObject finished(String name) {
        KubeObject job = create(Fixtures.job(name, 1, "cpu: 1").withAnnotations(Map.of(Collector.TTL_ANNOTATION, "0")));
        return cluster.awaitObject(job.ref(), found -> found.is("Complete") || found.is("Failed"));
    }

    KubeObject running(KubeObject job) {
        return cluster.awaitObject(
                create(job).ref(),
                found -> found.at("/status/ready").asInt()
                        == found.at("/spec/parallelism").asInt());
    }

    boolean hasJob(String name) {
        return cluster.api().get(Kind.JOB.ref(cluster.namespace(), name)).isPresent();
    }

    /** Each stored job as "name status", and "deleted" if it is. */
    static List<String> jobs(Cli cli) {
        Cli.Ran ran = cli.run("queue", "jobs", "-A", "--no-sync", "-o", "json");
        return ran.exit() != 0
                ? List.of()
                : Json.items(ran.json().path("jobs")).stream()
                        .map(job -> job.path("name").asText() + " "
                                + job.path("status").asText() + (job.has("deletedAt") ? " deleted" : ""))
                        .sorted()
                        .toList();
    }
}
