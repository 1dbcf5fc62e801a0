package dev.settle.cli;

import dev.settle.cli.print.Interrupt;
import dev.settle.cli.print.Output;
import dev.settle.cli.print.Terminal;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes docs/commands.md from the commands themselves. */
public final class CommandReference {
    static final String REGENERATE = "mvn test -Dtest=GeneratedFilesTest -Dregenerate";

    /** Options that many commands share, and that are listed once. */
    private record Shared(String title, Object options) {
        List<OptionSpec> specs() {
            return CommandSpec.forAnnotatedObject(options).options();
        }

        boolean isIn(CommandSpec command) {
            return command.mixins().values().stream()
                    .anyMatch(mixin -> options.getClass().isInstance(mixin.userObject()));
        }
    }

    private static final List<Shared> SHARED = List.of(
            new Shared("Run options", new RunOptions()),
            new Shared("Output options", new Output()),
            new Shared("Cluster options", new ClusterOptions()));

    private CommandReference() {}

    public static CommandLine root() {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        return RootCommand.create(
                new Terminal(
                        InputStream.nullInputStream(),
                        nowhere,
                        nowhere,
                        Map.of(),
                        0,
                        question -> Optional.empty(),
                        new Interrupt(),
                        "settle"),
                name -> true);
    }

    /** Every command that help shows, each group before its members. */
    static Stream<CommandSpec> visible() {
        return visible(root().getCommandSpec());
    }

    private static Stream<CommandSpec> visible(CommandSpec command) {
        return command.usageMessage().hidden()
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(command),
                        command.subcommands().values().stream()
                                .distinct()
                                .flatMap(member -> visible(member.getCommandSpec())));
    }

    static String markdown() {
        List<CommandSpec> commands =
                visible().filter(command -> command.subcommands().isEmpty()).toList();
        List<String> parts = new ArrayList<>(List.of(
                "# Commands",
                "<!-- Generated; do not edit. To update: " + REGENERATE + " -->",
                "`settle` and `kubectl settle` are the same program, and every command takes `--help`.\n"
                        + "[Pipelines](pipelines.md) has the exit codes.",
                "| Command | Does |\n|---|---|\n"
                        + commands.stream()
                                .map(command -> "| " + link(command.qualifiedName()) + " | "
                                        + prose(command.usageMessage().description())
                                                .split("(?<=\\.) ", 2)[0] + " |")
                                .collect(Collectors.joining("\n"))));
        commands.forEach(command -> parts.addAll(section(command)));
        SHARED.forEach(shared -> parts.addAll(List.of("## " + shared.title(), table(List.copyOf(shared.specs())))));
        return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining("\n\n", "", "\n"));
    }

    private static List<String> section(CommandSpec command) {
        List<Shared> shared =
                SHARED.stream().filter(group -> group.isIn(command)).toList();
        List<String> listedOnce = shared.stream()
                .flatMap(group -> group.specs().stream())
                .map(OptionSpec::longestName)
                .toList();
        List<ArgSpec> own = new ArrayList<>(command.positionalParameters());
        command.options().stream()
                .filter(option -> !option.usageHelp() && !listedOnce.contains(option.longestName()))
                .forEach(own::add);
        return List.of(
                "## " + command.qualifiedName(),
                prose(command.usageMessage().description()),
                own.isEmpty() ? "" : table(own),
                shared.isEmpty()
                        ? ""
                        : shared.stream()
                                .map(group -> link(group.title()))
                                .collect(Collectors.joining(", ", "Also: ", ".")),
                "```text\n" + footer(command).strip() + "\n```");
    }

    static String footer(CommandSpec command) {
        return String.join("\n", command.usageMessage().footer()).formatted();
    }

    private static String table(List<? extends ArgSpec> arguments) {
        return arguments.stream()
                .filter(argument -> !argument.hidden())
                .map(argument -> "| `" + usage(argument).replace("|", "\\|") + "` | "
                        + (argument.required() ? "Required. " : "") + prose(argument.description()) + " |")
                .collect(Collectors.joining("\n", "| Argument | Meaning |\n|---|---|\n", ""));
    }

    private static String usage(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            String value = option.arity().min() > 0
                    ? " " + option.paramLabel()
                    : option.arity().max() > 0 ? "[=" + option.paramLabel() + "]" : "";
            return String.join(", ", option.names()) + value;
        }
        return argument.paramLabel() + (argument.isMultiValue() ? "..." : "");
    }

    private static String prose(String[] lines) {
        return Arrays.stream(lines)
                .map(line -> line.replace("%n", " ").replace("%%", "%"))
                .collect(Collectors.joining(" "))
                .replaceAll("\\s+", " ")
                .strip()
                .replaceAll("[|<*]", "\\\\$0");
    }

    private static String link(String heading) {
        return "[" + heading + "](#" + heading.toLowerCase(Locale.ROOT).replace(' ', '-') + ")";
    }
}
