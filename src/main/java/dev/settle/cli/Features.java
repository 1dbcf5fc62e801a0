package dev.settle.cli;

import dev.settle.cli.completion.CompletionCommand;
import dev.settle.cli.shim.ShimCommand;
import dev.settle.cli.webhook.WebhookCommand;
import dev.settle.cluster.Kind;
import dev.settle.host.Agent;
import dev.settle.reconcile.Feature;
import dev.settle.reconcile.Reconciler;
import dev.settle.shim.ShimFeature;
import dev.settle.webhook.WebhookFeature;
import java.util.ArrayList;
import java.util.List;

/** Where features and their commands are registered. */
public final class Features {
    /** In the order of the help. */
    static final List<Class<?>> COMMANDS = commands();

    private Features() {}

    public static List<Feature> all() {
        List<Feature> features = new ArrayList<>();
        features.add(new ShimFeature());

        features.add(new dev.settle.operation.OperationFeature());

        features.add(new dev.settle.kubebench.KubebenchFeature());

        features.add(new dev.settle.queue.QueueFeature(false));

        features.add(new dev.settle.executor.ExecutorFeature());

        features.add(new WebhookFeature());

        return features;
    }

    private static List<Class<?>> commands() {
        List<Class<?>> commands = new ArrayList<>();
        commands.add(ValidateCommand.class);

        commands.add(ShimCommand.class);

        commands.add(dev.settle.cli.operation.OperationCommand.class);

        commands.add(dev.settle.cli.kubebench.KubebenchCommand.class);

        commands.add(dev.settle.cli.queue.QueueCommand.class);

        commands.add(dev.settle.cli.executor.ExecutorCommand.class);

        commands.add(WebhookCommand.class);

        commands.add(dev.settle.cli.controller.ControllerCommand.class);

        commands.add(dev.settle.cli.sandbox.SandboxCommand.class);

        commands.add(CompletionCommand.class);
        commands.add(CompleteCommand.class);

        commands.add(AgentCommand.class);

        return commands;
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
        return all().stream()
                .filter(feature -> feature.reconcilers().stream()
                        .anyMatch(reconciler -> reconciler.definition().kind().equals(kind)))
                .findFirst()
                .orElseThrow();
    }

    static Reconciler reconcilerOf(Kind kind) {
        return reconcilers().stream()
                .filter(reconciler -> reconciler.definition().kind().equals(kind))
                .findFirst()
                .orElseThrow();
    }
}
