package dev.settle.cli.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cli.ClusterCommand;
import dev.settle.cli.Completes;
import dev.settle.cli.Exit;
import dev.settle.cli.Features;
import dev.settle.cli.Session;
import dev.settle.cli.manifest.ManifestSet;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.KubeObject;
import dev.settle.cluster.Ref;
import dev.settle.webhook.Trial;
import dev.settle.webhook.event.TemplateData;
import dev.settle.webhook.http.Reply;
import dev.settle.webhook.spec.Kinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "test",
        description = "Send a sample event from this machine, or show the request that it makes.",
        footer = {
            "%nExamples:",
            "  ${COMMAND-FULL-NAME} slack --event end-test-failed",
            "  ${COMMAND-FULL-NAME} -f webhook.yaml --dry-run"
        })
final class TestCommand extends ClusterCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description = "A Webhook in the cluster, or one of those in the files.")
    @Completes("Webhook")
    private @Nullable String name;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "Take Webhooks from a manifest, a folder or - for stdin, and store nothing; repeatable.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--event", paramLabel = "TYPE", description = "Which of its events (default: the first).")
    private @Nullable String event;

    @Option(
            names = "--dry-run",
            description = "Print the request, with Secrets' names in place of their values, and send nothing.")
    private boolean dryRun;

    @Option(names = "--fields", description = "List the fields that templates can read.")
    private boolean fields;

    @Override
    protected Exit run(Session session) {
        if (fields) {
            TemplateData.paths().forEach(terminal()::print);
            return Exit.SETTLED;
        }
        Exit exit = Exit.SETTLED;
        for (Trial trial : trials(session)) {
            trial.warnings().forEach(warning -> terminal().say("warning: " + trial.webhook() + ": " + warning));
            if (dryRun) {
                show(trial);
            } else if (!send(trial)) {
                exit = Exit.FAILED;
            }
        }
        return exit;
    }

    /** All are made before one is sent. */
    private List<Trial> trials(Session session) {
        Function<Ref, Optional<KubeObject>> cluster = ref -> session.api().get(ref);
        if (files.isEmpty()) {
            if (name == null) {
                throw new BadInputException("name a Webhook, or give one with -f");
            }
            return List.of(Trial.of(session.require(Kinds.WEBHOOK, name), cluster, Optional.ofNullable(event), dryRun));
        }
        String namespace = namespace(session);
        ManifestSet given = ManifestSet.read(
                files,
                terminal().in(),
                Features.reconcilers(),
                namespace,
                session.explicitNamespace().isPresent());
        List<Trial> trials = given.managed().stream()
                .filter(object -> object.kind().equals(Kinds.WEBHOOK)
                        && (name == null || object.name().equals(name)))
                .map(webhook -> Trial.of(
                        webhook,
                        ref -> find(given, namespace, ref).or(() -> cluster.apply(ref)),
                        Optional.ofNullable(event),
                        dryRun))
                .toList();
        if (trials.isEmpty()) {
            throw new BadInputException("there is no Webhook " + (name == null ? "" : "named " + name + " ") + "in "
                    + String.join(", ", files));
        }
        return trials;
    }

    /** Files that hold all that they refer to need no kubeconfig. */
    private static String namespace(Session session) {
        try {
            return session.namespace();
        } catch (BadInputException | ApiException noCluster) {
            return "default";
        }
    }

    private static Optional<KubeObject> find(ManifestSet given, String namespace, Ref ref) {
        Stream<KubeObject> others = given.others().stream()
                .filter(other -> other.kind().equals(ref.kind().name())
                        && other.apiVersion().equals(ref.kind().apiVersion()))
                .map(other -> new KubeObject(ref.kind(), (ObjectNode) other.json()))
                .map(other -> other.namespace().isEmpty() ? other.withMetadata("namespace", namespace) : other);
        return Stream.concat(given.managed().stream(), others)
                .filter(object -> object.ref().equals(ref))
                .findFirst();
    }

    private void show(Trial trial) {
        terminal().say("# " + trial);
        terminal().print("POST " + trial.request().url());
        trial.request().headers().forEach((header, value) -> terminal().print(header + ": " + value));
        if (trial.signed()) {
            terminal().print("webhook-signature: [signature]");
        }
        terminal().print("");
        terminal().print(trial.request().body().stripTrailing());
    }

    private boolean send(Trial trial) {
        Reply reply = trial.send();
        if (reply.verdict() == Reply.Verdict.ACCEPTED) {
            terminal().print(trial.webhook() + ": sent a sample " + trial.type() + ": " + reply.detail());
            return true;
        }
        terminal()
                .say("error: " + trial.webhook() + ": a sample " + trial.type() + " was not delivered: "
                        + reply.detail());
        reply.text().lines().forEach(line -> terminal().say("  " + line));
        return false;
    }
}
