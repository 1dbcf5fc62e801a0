package dev.settle.cli.completion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.settle.cli.Main;
import dev.settle.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    /** Each completes the line in $LINE. Without a terminal, zsh's own widgets are replaced by printing. */
    private static final Map<String, String> PRESS_TAB = Map.of(
            "bash", """
                    source completions/settle.bash
                    COMP_LINE=$LINE COMP_POINT=${#LINE}
                    _settle settle "${LINE##*[ =:]}"
                    printf '%s\\n' "${COMPREPLY[@]}"
                    """,
            "zsh", """
                    compdef() {}; compset() {}; _describe() { print -rl -- ${(P)2} }
                    source completions/settle.zsh
                    words=(${=LINE}) CURRENT=${#${=LINE}} PREFIX=${LINE##* }
                    _settle
                    """,
            "fish", "source completions/settle.fish; complete --do-complete $LINE");

    @TempDir
    Path home;

    @BeforeEach
    void writeKubeconfig() throws IOException {
        Files.writeString(
                Files.createDirectory(home.resolve(".kube")).resolve("config"),
                "contexts: [{name: staging}, {name: 'arn:aws:prod'}]");
        Files.writeString(home.resolve("other"), "contexts: [{name: elsewhere}]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'val'                                     | validate :4
            '__'                                      | :4
            '--context staging app'                   | apply :4
            'sandbox d'                               | down :4
            'apply --dr'                              | --dry-run :4
            'apply --help --dry-run -f '              | :0
            'apply --junit '                          | :0
            'apply -o '                               | table wide json yaml name :4
            'apply --output=j'                        | json :4
            'apply --timeout '                        | :4
            'completion '                             | bash zsh fish :4
            'completion bash '                        | :4
            '--context '                              | arn:aws:prod staging :4
            'status --kubeconfig ~/other --context '  | elsewhere :4
            'status --kubeconfig=missing --context '  | :4
            'status -n '                              | :4
            'status --sandbox -n '                    | :4
            'nonsense --what '                        | :4
            """)
    void answersInKubectlsProtocol(String typed, String expected) {
        Cli.Ran ran = Cli.in(Map.of("HOME", home.toString()))
                .run((Object[]) ("__complete " + typed).split(" ", -1))
                .exits(0);

        assertThat(ran.out().lines().map(line -> line.split("\t", -1)[0])).containsExactly(expected.split(" ", -1));
        assertThat(ran.err()).isEmpty();
    }

    @Test
    void offersTheCommandsThatHelpLists() {
        List<String> listed = Cli.offline()
                .run("--help")
                .out()
                .lines()
                .dropWhile(line -> !line.equals("Commands:"))
                .takeWhile(line -> !line.isEmpty())
                .filter(line -> line.matches(" {2}\\w.*"))
                .map(line -> line.strip().split(" ", 2)[0])
                .toList();

        Stream<String> offered = Cli.offline()
                .run("__complete", "")
                .out()
                .lines()
                .filter(line -> line.contains("\t"))
                .map(line -> line.split("\t", 2)[0]);

        assertThat(offered).contains("apply").isEqualTo(listed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bash | settle sandbox do              | down
            bash | settle status --context=arn:aw | aws:prod
            zsh  | settle sandbox do              | down:
            zsh  | settle status --context=arn:aw | arn\\:aws\\:prod
            fish | settle sandbox do              | down
            fish | settle status --context=arn:aw | --context=arn:aws:prod
            """)
    void theScriptsWorkInTheirShells(String shell, String line, String offered) throws Exception {
        assumeTrue(
                new ProcessBuilder("sh", "-c", "command -v " + shell).start().waitFor() == 0,
                shell + " is not installed");
        Path settle = Files.writeString(
                home.resolve("settle"),
                "#!/bin/sh\nexec \"$JAVA\" -XX:TieredStopAtLevel=1 " + Main.class.getName() + " \"$@\"\n");
        Files.setPosixFilePermissions(settle, PosixFilePermissions.fromString("rwx------"));
        ProcessBuilder builder = new ProcessBuilder(shell, "-c", PRESS_TAB.get(shell)).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "LINE", line,
                        "HOME", home.toString(),
                        "KUBECONFIG", "",
                        "PATH", home + ":" + System.getenv("PATH"),
                        "JAVA", System.getProperty("java.home") + "/bin/java",
                        "CLASSPATH", System.getProperty("java.class.path")));

        String printed = new String(builder.start().getInputStream().readAllBytes(), UTF_8);

        assertThat(printed.lines()).singleElement().asString().startsWith(offered);
    }
}
