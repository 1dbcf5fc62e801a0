package dev.settle.kubebench;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Manifests;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Ref;
import dev.settle.job.Lanes;
import dev.settle.job.Sizes;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.KubebenchStatus.Setup;
import dev.settle.kubebench.model.Queue;
import dev.settle.kubebench.model.Queue.Scheduler;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.SpecChecks;
import dev.settle.kubebench.plan.Stage;
import dev.settle.kubebench.plan.Stages;
import dev.settle.reconcile.Query;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What comes before the first pod: waiting for its turn, and deciding all that depends on the cluster. */
final class Preparation {
    static final Kind LOCAL_QUEUE = new Kind("kueue.x-k8s.io", "v1beta1", "LocalQueue", "localqueues", true);
    static final Kind VOLCANO_QUEUE = new Kind("scheduling.volcano.sh", "v1beta1", "Queue", "queues", false);

    private static final int SETUP_KIB = 96;

    private final KubeObject job;
    private final KubebenchSpec spec;
    private final View view;

    private record Choice(Engine engine, String why) {
        String describe() {
            return "the " + engine + " engine (" + why + ")";
        }
    }

    Preparation(KubeObject job, View view) {
        this.job = job;
        this.spec = job.spec(KubebenchSpec.class);
        this.view = view;
    }

    /** The experiment of a job that has started. */
    static Experiment recorded(KubeObject job) {
        return job.derive(Experiment.class, version -> {
            KubebenchStatus status = version.status(KubebenchStatus.class);
            return experiment(version, Objects.requireNonNull(status.engine()), Objects.requireNonNull(status.setup()));
        });
    }

    private static Experiment experiment(KubeObject job, Engine engine, Setup setup) {
        return Experiment.of(
                job,
                Objects.requireNonNullElse(setup.defaults(), KubebenchConfig.NONE),
                engine,
                setup.queue(),
                setup.agentImage());
    }

    Step step() {
        Ledger ledger = new Ledger(job, view.now());
        Optional<String> cancelled = job.annotation(Requests.CANCEL);
        if (cancelled.isPresent()) {
            return ledger.refuse(KubebenchStatus.CANCELLED, "cancelled before it started: " + cancelled.get());
        }
        Optional<Ref> ahead = Lanes.ahead(
                job,
                view,
                Kubebench::isOver,
                other -> other.at("/status/startedAt").isTextual());
        if (ahead.isPresent()) {
            return Step.working("Waiting", "waiting for " + ahead.get());
        }
        try {
            Choice choice = choose();
            Setup setup = setup(choice);
            Experiment experiment = checked(choice, setup);
            if (Stages.needAgent(experiment.spec()) && setup.agentImage() == null) {
                return Step.blocked(
                        "NoAgentImage",
                        "its tasks need settle's own image; pass --agent-image, or install the controller with --image");
            }
            ledger.start(experiment, setup);
            return Step.working("Starting", "starting on " + choice.describe()).recording(ledger.status());
        } catch (BadInputException e) {
            return ledger.refuse("Invalid", String.valueOf(e.getMessage()));
        }
    }

    boolean needsAgent() {
        return needsAgent(config());
    }

    private boolean needsAgent(KubebenchConfig config) {
        return Stages.needAgent(
                Experiment.of(job, config, Engine.JOBS, null, null).spec());
    }

    /** @throws BadInputException if the job cannot run on this cluster */
    List<String> preview() {
        Choice choice = choose();
        Experiment experiment = checked(choice, setup(choice));
        Stream<String> stages = Stages.of(experiment).stream().map(Preparation::describe);
        return Stream.concat(Stream.of("use " + choice.describe()), stages).toList();
    }

    /** @throws BadInputException if the job cannot run on this cluster */
    String describeEngine() {
        Choice choice = choose();
        checked(choice, setup(choice));
        return choice.describe();
    }

    private static String describe(Stage stage) {
        String after = stage.dependencies().isEmpty() ? "" : " after " + String.join(", ", stage.dependencies());
        return switch (stage.role()) {
            case CONTAINER, REPORTER -> "run task " + stage.name() + after;
            case RESOURCE -> "create the objects of task " + stage.name() + after;
            case DELETE -> "at the end, delete the objects of task " + stage.task();
            case STOP -> "if the job fails, stop the workloads of task " + stage.task();
            case COLLECT -> "at the end, read result.json from the experiment volume";
        };
    }

    private Experiment checked(Choice choice, Setup setup) {
        Experiment experiment = experiment(job, choice.engine(), setup);
        List<Problem> large = Sizes.over(
                SETUP_KIB, "its setup", setup, "the status keeps the parameters, the config and the agent's image");
        List<Problem> problems = large.isEmpty() ? SpecChecks.of(experiment) : large;
        if (!problems.isEmpty()) {
            throw new BadInputException(problems.stream().map(Problem::toString).collect(Collectors.joining("; ")));
        }
        return experiment;
    }

    private Setup setup(Choice choice) {
        KubebenchConfig config = config();

        return new Setup(
                choice.why(),
                Ledger.digest(job),
                spec.parameters(),
                Optional.ofNullable(spec.queue()).map(this::resolve).orElse(null),
                needsAgent(config) ? view.agentImage(job).orElse(null) : null,
                config.equals(KubebenchConfig.NONE) ? null : config);
    }

    private Choice choose() {
        if (spec.engine() == Engine.JOBS) {
            return new Choice(Engine.JOBS, "as asked");
        }
        Kind workflow = Kubebench.WORKFLOW;
        boolean served = view.ask(new Query.Served(workflow.group(), workflow.version(), workflow.name()))
                .isPresent();
        if (spec.engine() == Engine.ARGO) {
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
    private KubebenchConfig config() {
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
    private Queue resolve(Queue queue) {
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
