package dev.settle.cli.executor;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Json;
import dev.settle.cluster.Names;
import dev.settle.executor.model.Execution;
import dev.settle.executor.model.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a run does differently from its Test. */
final class RequestOptions {
    @Option(
            names = {"-v", "--variable"},
            order = 100,
            paramLabel = "NAME=VALUE",
            description = "Set a variable; repeatable.")
    private Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--secret-variable",
            order = 101,
            paramLabel = "NAME=REF",
            description = "Set a variable from a Secret, given as SECRET/KEY; repeatable.")
    private Map<String, String> secrets = new LinkedHashMap<>();

    @Option(
            names = "--arg",
            order = 102,
            paramLabel = "TEXT",
            description = "An argument, in place of the Test's; repeatable.")
    private List<String> args = new ArrayList<>();

    @Option(
            names = "--args-mode",
            order = 103,
            paramLabel = "MODE",
            description = "append keeps the Executor's arguments; override drops them.")
    private Request.@Nullable ArgsMode argsMode;

    @Option(
            names = "--image",
            order = 104,
            paramLabel = "IMAGE",
            description = "The image, in place of the Test's or the Executor's.")
    private @Nullable String image;

    @Option(
            names = "--deadline",
            order = 105,
            paramLabel = "TIME",
            description = "How long each test may run, such as 5m. Past it the test fails.")
    private Duration deadline = Duration.ZERO;

    @Option(
            names = "--execution-label",
            order = 106,
            paramLabel = "KEY=VALUE",
            description = "A label that webhooks can select; repeatable.")
    private Map<String, String> labels = new LinkedHashMap<>();

    @Option(names = "--no-webhooks", order = 107, description = "Tell no webhook about these runs.")
    private boolean muted;

    /** As a TestExecution's {@code executionRequest}. */
    ObjectNode request() {
        ObjectNode all = Json.object();
        variables.forEach((name, value) -> all.set(name, Json.object("value", value)));
        secrets.forEach((name, reference) -> all.set(name, fromSecret(name, reference)));
        return Execution.withoutEmpty(Json.object(
                "variables", all,
                "args", args,
                "argsMode", argsMode,
                "image", image,
                "activeDeadlineSeconds", deadline.isZero() ? null : Math.max(1, deadline.toSeconds()),
                "executionLabels", labels,
                "disableWebhooks", muted ? true : null,
                "runningContext", Json.object("type", "user-cli")));
    }

    private static ObjectNode fromSecret(String name, String reference) {
        String[] parts = reference.split("/", -1);
        // The message leaves out what was given, in case that was the secret itself.
        if (parts.length != 2 || !Names.isDnsSubdomain(parts[0]) || !parts[1].matches("[-._a-zA-Z0-9]+")) {
            throw new BadInputException(
                    "--secret-variable " + name + " must name a Secret and its key, as " + name + "=SECRET/KEY");
        }
        return Json.object(
                "type", "secret",
                "valueFrom", Json.object("secretKeyRef", Json.object("name", parts[0], "key", parts[1])));
    }
}
