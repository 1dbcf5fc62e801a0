package dev.settle.cluster.login;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.Json;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Asks a kubeconfig's {@code exec} command for a credential. It has the terminal, so that it can prompt. */
final class ExecPlugin {
    private static final List<String> VERSIONS =
            List.of("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1");
    private static final int MAX_OUTPUT = 1 << 20;

    private final Target target;
    private final Map<String, String> environment;
    private final JsonNode exec;
    private final String command;
    private final String apiVersion;

    ExecPlugin(Target target, Map<String, String> environment) {
        this.target = target;
        this.environment = environment;
        this.exec = target.user().json().path("exec");
        this.command = exec.path("command").asText("");
        this.apiVersion = exec.path("apiVersion").asText("");
        if (command.isEmpty()) {
            throw target.user().refusal("exec has no command");
        }
        if (!VERSIONS.contains(apiVersion)) {
            throw target.user().refusal("exec.apiVersion must be " + String.join(" or ", VERSIONS));
        }
    }

    /** @throws ApiException with code 401 if the plugin gives none */
    Credential run() {
        try {
            Process process = start();
            try (InputStream out = process.getInputStream()) {
                process.getOutputStream().close();
                byte[] reply = out.readNBytes(MAX_OUTPUT);
                if (reply.length == MAX_OUTPUT) {
                    throw failure("printed more than 1 MiB");
                }
                if (process.waitFor() != 0) {
                    throw failure("ended with exit code " + process.exitValue() + "; log in again");
                }
                return credential(new String(reply, StandardCharsets.UTF_8));
            } finally {
                process.destroy();
            }
        } catch (IOException e) {
            String why = (e.getCause() == null ? e : e.getCause()).getMessage();
            throw failure(("could not be run (" + why + ")\n"
                            + exec.path("installHint").asText(""))
                    .strip());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted");
        }
    }

    private Process start() throws IOException, InterruptedException {
        String mode = exec.path("interactiveMode").asText("");
        boolean interactive = !mode.equals("Never") && inputIsTerminal();
        if (mode.equals("Always") && !interactive) {
            throw failure("needs a terminal (interactiveMode: Always), and standard input is not one");
        }
        List<String> words = new ArrayList<>();
        words.add(command.contains("/") ? target.user().resolve(command).toString() : command);
        exec.path("args").forEach(word -> words.add(word.asText()));
        ProcessBuilder builder = new ProcessBuilder(words)
                .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE)
                .redirectError(Redirect.INHERIT);
        Map<String, String> variables = builder.environment();
        variables.putAll(environment);
        exec.path("env")
                .forEach(pair -> variables.put(
                        pair.path("name").asText(), pair.path("value").asText("")));
        ObjectNode spec = Json.object(
                "interactive", interactive,
                "cluster", exec.path("provideClusterInfo").asBoolean() ? cluster() : null);
        variables.put(
                "KUBERNETES_EXEC_INFO",
                Json.text(Json.object("apiVersion", apiVersion, "kind", "ExecCredential", "spec", spec)));
        return builder.start();
    }

    /** {@code System.console()} would also ask this of standard output, which is often a pipe. */
    private static boolean inputIsTerminal() throws IOException, InterruptedException {
        return new ProcessBuilder("/bin/sh", "-c", "test -t 0")
                        .inheritIO()
                        .start()
                        .waitFor()
                == 0;
    }

    private ObjectNode cluster() {
        Entry cluster = target.cluster();
        ObjectNode info = Json.object();
        info.setAll((ObjectNode) cluster.json());
        info.retain("server", "tls-server-name", "insecure-skip-tls-verify", "proxy-url", "disable-compression");
        cluster.data("certificate-authority")
                .ifPresent(pem -> info.put(
                        "certificate-authority-data", Base64.getEncoder().encodeToString(pem)));
        for (JsonNode extension : cluster.json().path("extensions")) {
            if (extension.path("name").asText().equals("client.authentication.k8s.io/exec")) {
                info.set("config", extension.get("extension"));
            }
        }
        return info;
    }

    private Credential credential(String output) {
        JsonNode reply;
        try {
            reply = Json.parse(output);
        } catch (IllegalArgumentException e) {
            // The parser's message may quote a token.
            throw failure("did not print JSON");
        }
        if (!reply.path("apiVersion").asText().equals(apiVersion)) {
            throw failure("did not print an ExecCredential of " + apiVersion);
        }
        JsonNode status = reply.path("status");
        String token = status.path("token").asText("");
        byte[] certificate = status.path("clientCertificateData").asText("").getBytes(StandardCharsets.UTF_8);
        byte[] key = status.path("clientKeyData").asText("").getBytes(StandardCharsets.UTF_8);
        String expiry = status.path("expirationTimestamp").asText("");
        if (token.isEmpty() && certificate.length == 0) {
            throw failure("gave neither a token nor a certificate");
        }
        try {
            return new Credential(
                    Credential.bearer(token),
                    certificate.length == 0 ? null : new ClientCertificate(certificate, key),
                    expiry.isEmpty()
                            ? Instant.MAX
                            : OffsetDateTime.parse(expiry).toInstant());
        } catch (GeneralSecurityException | IllegalArgumentException | DateTimeParseException e) {
            throw failure("gave a credential that cannot be used: " + e.getMessage());
        }
    }

    private ApiException failure(String what) {
        return new ApiException(401, "cannot log in to context " + target.context() + ": " + command + " " + what);
    }
}
