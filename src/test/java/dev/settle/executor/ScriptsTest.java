package dev.settle.executor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cluster.Json;
import dev.settle.executor.pod.Launch;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the container's command in a real shell, with a folder for /data. */
class ScriptsTest {
    @TempDir
    Path data;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | echo pre        | echo test              | echo post         | 0 | pre test post | ''
            false | echo pre        | echo test; exit 3      | echo post         | 3 | pre test post | ''
            false | echo pre        | echo test; exit 3      | exit 5            | 3 | pre test      | ''
            false | ''              | echo test              | exit 5            | 5 | test          | postRunScript exited with code 5
            false | exit 4          | echo test              | echo post         | 4 | ''            | preRunScript exited with code 4
            false | false; echo pre | echo test              | ''                | 1 | ''            | preRunScript exited with code 1
            false | export A=set    | echo ${A:-unset}       | ''                | 0 | unset         | ''
            true  | export A=set    | echo ${A:-unset}       | echo $A           | 0 | set set       | ''
            true  | set -- changed  | echo "$1"              | ''                | 0 | a  b;*        | ''
            true  | false; echo pre | echo test              | echo post         | 1 | ''            | preRunScript exited with code 1
            true  | exit 0          | echo test              | ''                | 1 | ''            | preRunScript ended the shell before the command ran
            true  | ''              | exit 3                 | exit 0            | 3 | ''            | ''
            """)
    void runsTheCommandBetweenTheScripts(
            boolean sourced, String pre, String test, String post, int code, String output, String message)
            throws IOException, InterruptedException {
        JsonNode request = Json.object(
                "sourceScripts", sourced,
                "preRunScript", pre,
                "postRunScript", post,
                "args", List.of("-c", test, "name", "a  b;*"));
        Launch launch = Samples.launch(
                Samples.run("run", "{}"),
                Samples.executor(Samples.CONTAINER),
                Samples.test(Json.object("executionRequest", request)));
        Path said = Files.createFile(data.resolve("termination-log"));
        for (Map.Entry<String, String> file :
                Json.strings(launch.inputs().get(0).at("/data")).entrySet()) {
            Path written = Files.writeString(data.resolve(file.getKey()), moved(file.getValue()));
            Files.setPosixFilePermissions(written, PosixFilePermissions.fromString("r-xr-xr-x"));
        }
        List<String> command =
                new ArrayList<>(Samples.words(Samples.container(launch).path("command")));
        command.addAll(Samples.words(Samples.container(launch).path("args")));

        Process shell = new ProcessBuilder(command.stream().map(this::moved).toList())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                        .replace('\n', ' ')
                        .strip())
                .isEqualTo(output);
        assertThat(shell.waitFor()).isEqualTo(code);
        assertThat(Files.readString(said).strip()).isEqualTo(message.isEmpty() ? "" : "script failed: " + message);
    }

    private String moved(String text) {
        return text.replaceAll("/data/|/dev/(?=termination-log)", data + "/");
    }
}
