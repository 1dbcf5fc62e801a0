package dev.settle.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.settle.testing.Cli;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class HelpTest {
    /** From the program's name to whatever ends a command in a shell. */
    private static final Pattern EXAMPLE =
            Pattern.compile("(?m)(?:^ +|[(|] ?)(?:\\w+=\\S+ )*settle ((?:'[^']*'|\"[^\"]*\"|[^|)>#&;\\n])*)");

    private static final CommandLine ROOT = CommandReference.root();

    static Stream<Named<CommandSpec>> commands() {
        return CommandReference.visible().map(command -> Named.of(command.qualifiedName(), command));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void hasAnExampleThatParses(CommandSpec command) {
        List<String> examples = EXAMPLE.matcher(CommandReference.footer(command).replace("\\\n", " "))
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(examples)
                .as("examples of %s", command.qualifiedName())
                .anyMatch(example -> ("settle " + example).startsWith(command.qualifiedName()));
        for (String example : examples) {
            String[] words = new StringTokenizer(example)
                    .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher())
                    .getTokenArray();
            assertThatNoException().as("settle %s", example).isThrownBy(() -> ROOT.parseArgs(words));
        }
    }

    @ParameterizedTest
    @MethodSource("commands")
    void explainsEveryArgument(CommandSpec command) {
        assertThat(command.usageMessage().description())
                .as(command.qualifiedName())
                .isNotEmpty();
        assertThat(command.args()).allMatch(argument -> argument.hidden() || argument.description().length > 0);
    }

    @ParameterizedTest
    @MethodSource("commands")
    void usesKubectlsNameAndFitsEightyColumns(CommandSpec command) {
        Object[] words = Stream.of((command.qualifiedName() + " --help").split(" "))
                .skip(1)
                .toArray();

        String help = Cli.offline().named("kubectl settle").run(words).exits(0).out();

        assertThat(help).startsWith("Usage: kubectl " + command.qualifiedName()).doesNotContain("${");
        assertThat(help.lines()).allMatch(line -> line.length() <= 80);
        List<String> examples =
                help.lines().dropWhile(line -> !line.startsWith("Example")).toList();
        assertThat(examples)
                .as("examples of %s", command.qualifiedName())
                .anyMatch(line -> line.contains("kubectl settle "))
                .noneMatch(line -> line.matches(" +settle .*"));
        // An example that the help has to wrap cannot be copied.
        assertThat(examples)
                .as("unwrapped examples of %s", command.qualifiedName())
                .hasSameSizeAs(CommandReference.footer(command)
                        .lines()
                        .dropWhile(line -> !line.startsWith("Example"))
                        .toList());
    }
}
