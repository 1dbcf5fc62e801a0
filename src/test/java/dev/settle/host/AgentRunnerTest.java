package dev.settle.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.host.AgentRunner.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentRunnerTest {
    @TempDir
    Path root;

    record Request(String path, List<String> words) {}

    private static final class Reader implements Agent<Request> {
        @Override
        public String name() {
            return "reader";
        }

        @Override
        public Class<Request> requestType() {
            return Request.class;
        }

        @Override
        public String run(Request request, Host host) throws IOException {
            return String.join("", request.words()) + Files.readString(host.path(request.path()));
        }
    }

    private Result run(String name, String request) {
        return AgentRunner.run(
                List.of(new Reader()), name, new FolderHost(root, Map.of(AgentRunner.REQUEST_VARIABLE, request)));
    }

    @Test
    void theReportIsCutToFourKibibytesAtAWholeCharacter() throws IOException {
        Files.writeString(root.resolve("file"), "€".repeat(2000));

        assertThat(run("reader", "{\"path\": \"/file\"}")).isEqualTo(new Result(0, "€".repeat(1365)));
    }

    @Test
    void aFailureNamesItsCauseAndThePathOnTheNode() {
        assertThat(run("reader", "{\"path\": \"/etc/gone\"}"))
                .isEqualTo(new Result(1, "/etc/gone: no such file or folder"));
    }

    @Test
    void aRequestFromAnotherVersionIsRefusedWithoutBeingQuoted() {
        Result unknownField = run("reader", "{\"path\": \"/a\", \"newer\": \"secret\"}");

        assertThat(unknownField.exitCode()).isEqualTo(2);
        assertThat(unknownField.report()).contains("at newer", "same version").doesNotContain("secret");
        assertThat(run("reader", "secret").report()).doesNotContain("secret");
        assertThat(run("other", "{}").report()).startsWith("there is no agent named other");
    }

    @Test
    void aBugIsToldApartFromAFailure() {
        assertThat(run("reader", "{}").exitCode()).isEqualTo(4);
    }
}
