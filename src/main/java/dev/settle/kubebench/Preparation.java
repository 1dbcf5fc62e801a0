package dev.settle.kubebench;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Problem;
import dev.settle.cluster.Ref;
import dev.settle.job.Lanes;
import dev.settle.job.Sizes;
import dev.settle.kubebench.Surroundings.Choice;
import dev.settle.kubebench.model.Engine;
import dev.settle.kubebench.model.Kubebench;
import dev.settle.kubebench.model.KubebenchConfig;
import dev.settle.kubebench.model.KubebenchSpec;
import dev.settle.kubebench.model.KubebenchStatus;
import dev.settle.kubebench.model.KubebenchStatus.Setup;
import dev.settle.kubebench.plan.Experiment;
import dev.settle.kubebench.plan.SpecChecks;
import dev.settle.kubebench.plan.Stage;
import dev.settle.kubebench.plan.Stages;
import dev.settle.reconcile.Requests;
import dev.settle.reconcile.Step;
import dev.settle.reconcile.View;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What comes before the first pod: waiting for its turn, and recording all that depends on the cluster. */
final class Preparation {
    private static final int SETUP_KIB = 96;

    private final KubeObject job;
    private final KubebenchSpec spec;
    private final View view;
    private final Surroundings around;

    Preparation(KubeObject job, View view) {
        this.job = job;
        this.spec = job.spec(KubebenchSpec.class);
        this.view = view;
        this.around = new Surroundings(job, view);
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
            Choice choice = around.engine();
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
        return needsAgent(around.config());
    }

    private boolean needsAgent(KubebenchConfig config) {
        return Stages.needAgent(
                Experiment.of(job, config, Engine.JOBS, null, null).spec());
    }

    /** @throws BadInputException if the job cannot run on this cluster */
    List<String> preview() {
        Choice choice = around.engine();
        Experiment experiment = checked(choice, setup(choice));
        Stream<String> stages = Stages.of(experiment).stream().map(Preparation::describe);
        return Stream.concat(Stream.of("use " + choice.describe()), stages).toList();
    }

    /** @throws BadInputException if the job cannot run on this cluster */
    String describeEngine() {
        Choice choice = around.engine();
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
        KubebenchConfig config = around.config();

        return new Setup(
                choice.why(),
                Ledger.digest(job),
                spec.parameters(),
                Optional.ofNullable(spec.queue()).map(around::resolve).orElse(null),
                needsAgent(config) ? view.agentImage(job).orElse(null) : null,
                config.equals(KubebenchConfig.NONE) ? null : config);
    }
}
