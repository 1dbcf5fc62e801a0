package dev.settle.kubebench;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.model.Queue.Scheduler;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the cluster offers a job: an engine, defaults and queues. */
record Surroundings(KubeObject job, View view) {
    static final Kind LOCAL_QUEUE = new Kind("kueue.x-k8s.io", "v1beta1", "LocalQueue", "localqueues", true);
    static final Kind VOLCANO_QUEUE = new Kind("scheduling.volcano.sh", "v1beta1", "Queue", "queues", false);

    record Choice(Engine engine, String why) {
        String describe() {
            return "the " + engine + " engine (" + why + ")";
        }
    }

    /** @throws BadInputException if the spec asks for Argo and there is none */
    Choice engine() {
        Engine asked = job.spec(KubebenchSpec.class).engine();
        if (asked == Engine.JOBS) {
            return new Choice(Engine.JOBS, "as asked");
        }
        Kind workflow = Kubebench.WORKFLOW;
        boolean served = view.ask(new Query.Served(workflow.group(), workflow.version(), workflow.name()))
                .isPresent();
        if (asked == Engine.ARGO) {
            if (!served) {
                throw new BadInputException(
                        "spec.engine: the cluster has no Argo Workflows; install it, or use --engine jobs");
            }
            return new Choice(Engine.ARGO, "as asked");
        } else if (!served) {
            return new Choice(Engine.JOBS, "the cluster has no Argo Workflows");
        }
        return view.canSee(ArgoRun.workflows(job.namespace()))
                ? new Choice(Engine.ARGO, "the cluster has Argo Workflows")
                : new Choice(Engine.JOBS, "the cluster has Argo Workflows, but Workflows may not be read here");
    }

    /** The namespace's own config, or else the one beside the controller. */
    KubebenchConfig config() {
        return Stream.of(job.namespace(), view.systemNamespace())
                .map(namespace -> view.ask(new Lookup(Kind.CONFIG_MAP.ref(namespace, KubebenchConfig.CONFIG_MAP)))
                        .object())
                .flatMap(Optional::stream)
                .findFirst()
                .map(map -> Manifests.parse(
                        map.at("/data").path(KubebenchConfig.KEY).asText(), map + " in " + map.namespace()))
                .map(KubebenchConfig::of)
                .orElse(KubebenchConfig.NONE);
    }

    /** A workload in a queue that does not exist would wait for ever, or run unqueued. */
    Queue resolve(Queue queue) {
        List<Scheduler> asked = queue.scheduler() == null ? List.of(Scheduler.values()) : List.of(queue.scheduler());
        return asked.stream()
                .filter(scheduler -> mayHave(scheduler == Scheduler.KUEUE ? LOCAL_QUEUE : VOLCANO_QUEUE, queue.name()))
                .findFirst()
                .map(scheduler -> new Queue(queue.name(), scheduler))
                .orElseThrow(() -> new BadInputException("spec.queue: there is no "
                        + asked.stream()
                                .map(scheduler -> scheduler == Scheduler.KUEUE ? "Kueue LocalQueue" : "Volcano Queue")
                                .collect(Collectors.joining(" or "))
                        + " named " + queue.name() + " for namespace " + job.namespace()));
    }

    private boolean mayHave(Kind queues, String name) {
        return view.ask(new Query.Served(queues.group(), "", queues.name()))
                .map(kind -> view.ask(new Lookup(kind.ref(job.namespace(), name))))
                .filter(answer -> answer.object().isPresent() || !answer.allowed())
                .isPresent();
    }
}
