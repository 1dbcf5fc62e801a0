package dev.settle.cli;

import dev.settle.cli.completion.CompletionCommand;
import dev.settle.cli.controller.ControllerCommand;
import dev.settle.cli.executor.ExecutorCommand;
import dev.settle.cli.kubebench.KubebenchCommand;
import dev.settle.cli.operation.OperationCommand;
import dev.settle.cli.queue.QueueCommand;
import dev.settle.cli.sandbox.SandboxCommand;
import dev.settle.cli.shim.ShimCommand;
import dev.settle.cli.webhook.WebhookCommand;
import dev.settle.cluster.Kind;
import dev.settle.executor.ExecutorFeature;
import dev.settle.host.Agent;
import dev.settle.kubebench.KubebenchFeature;
import dev.settle.operation.OperationFeature;
import dev.settle.queue.QueueFeature;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Reconciler;
import dev.settle.shim.ShimFeature;
import dev.settle.webhook.WebhookFeature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Where features and their commands are registered. */
public final class Features {
    /** In the order of the help. */
    static final List<Class<?>> COMMANDS = List.of(
            ValidateCommand.class,
            ShimCommand.class,
            OperationCommand.class,
            KubebenchCommand.class,
            QueueCommand.class,
            ExecutorCommand.class,
            WebhookCommand.class,
            ControllerCommand.class,
            SandboxCommand.class,
            CompletionCommand.class,
            AgentCommand.class);

    private Features() {}

    public static List<Feature> all() {
        return List.of(
                new ShimFeature(),
                new OperationFeature(),
                new KubebenchFeature(),
                new QueueFeature(false),
                new ExecutorFeature(),
                new WebhookFeature());
    }

    public static List<Reconciler> reconcilers() {
        return all().stream().flatMap(feature -> feature.reconcilers().stream()).toList();
    }

    public static List<Agent<?>> agents() {
        return all().stream()
                .filter(Agent.Provider.class::isInstance)
                .flatMap(feature -> ((Agent.Provider) feature).agents().stream())
                .toList();
    }

    static Feature featureOf(Kind kind) {
        return Objects.requireNonNull(ByKind.FEATURES.get(kind));
    }

    static Reconciler reconcilerOf(Kind kind) {
        return Objects.requireNonNull(ByKind.RECONCILERS.get(kind));
    }

    /** Filled on first use, so that help and completion do not pay for it. */
    private static final class ByKind {
        static final Map<Kind, Feature> FEATURES = new HashMap<>();
        static final Map<Kind, Reconciler> RECONCILERS = new HashMap<>();

        static {
            for (Feature feature : all()) {
                for (Reconciler reconciler : feature.reconcilers()) {
                    FEATURES.put(reconciler.definition().kind(), feature);
                    RECONCILERS.put(reconciler.definition().kind(), reconciler);
                }
            }
        }
    }
}
