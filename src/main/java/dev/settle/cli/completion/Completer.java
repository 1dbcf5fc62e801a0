package dev.settle.cli.completion;

import dev.settle.cli.Completes;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Answers in kubectl's protocol: a line for each candidate, with any description after a tab, and a last line that
 * says whether the shell should offer file names.
 */
public final class Completer {
    private static final String FILES = ":0";
    private static final String NO_FILES = ":4";

    private final CommandSpec leading;
    private final Map<String, String> given = new HashMap<>();
    private final ClusterNames cluster;
    private CommandSpec command;
    private @Nullable OptionSpec awaitingValue;
    private int parameters;
    private boolean optionsEnded;

    /** @param leading the options that may stand before the command */
    public Completer(CommandSpec root, CommandSpec leading, Map<String, String> environment) {
        this.command = root;
        this.leading = leading;
        this.cluster = new ClusterNames(given, environment);
    }

    public List<String> complete(List<String> finished, String begun) {
        finished.forEach(this::take);
        if (awaitingValue != null) {
            return values(awaitingValue, begun);
        } else if (begun.startsWith("-") && !optionsEnded) {
            String[] parts = begun.split("=", 2);
            return parts.length == 1
                    ? answer(options(), begun)
                    : option(parts[0]).map(option -> values(option, parts[1])).orElse(List.of(NO_FILES));
        } else if (!command.subcommands().isEmpty() && parameters == 0) {
            return answer(subcommands(), begun);
        }
        return command.positionalParameters().stream()
                .filter(parameter -> parameter.index().contains(parameters))
                .findFirst()
                .map(parameter -> values(parameter, begun))
                .orElse(List.of(NO_FILES));
    }

    private void take(String word) {
        CommandLine subcommand = command.subcommands().get(word);
        if (awaitingValue != null) {
            given.put(awaitingValue.longestName(), word);
            awaitingValue = null;
        } else if (word.equals("--")) {
            optionsEnded = true;
        } else if (word.startsWith("-") && !optionsEnded) {
            takeOption(word.split("=", 2));
        } else if (subcommand != null) {
            command = subcommand.getCommandSpec();
        } else {
            parameters++;
        }
    }

    private void takeOption(String[] parts) {
        option(parts[0]).ifPresent(option -> {
            given.put(option.longestName(), parts.length == 1 ? "" : parts[1]);
            awaitingValue = parts.length == 1 && option.arity().min() > 0 ? option : null;
        });
    }

    private Optional<OptionSpec> option(String name) {
        return Optional.ofNullable(command.optionsMap().get(name))
                .or(() -> Optional.ofNullable(leading.optionsMap().get(name)));
    }

    private Stream<String> subcommands() {
        return command.subcommands().entrySet().stream()
                .filter(entry ->
                        !entry.getValue().getCommandSpec().usageMessage().hidden())
                .map(entry -> described(
                        entry.getKey(),
                        entry.getValue().getCommandSpec().usageMessage().description()));
    }

    private Stream<String> options() {
        return command.options().stream()
                .filter(option -> !option.hidden())
                .flatMap(option -> Arrays.stream(option.names()).map(name -> described(name, option.description())));
    }

    private static String described(String name, String[] description) {
        return name
                + String.join("\n", description)
                        .lines()
                        .findFirst()
                        .map(line -> "\t" + line)
                        .orElse("");
    }

    private List<String> values(ArgSpec argument, String begun) {
        if (List.of(argument.auxiliaryTypes()).contains(Path.class)
                || argument.paramLabel().matches(".*(FILE|DIR|FOLDER|PATH).*")) {
            return List.of(FILES);
        } else if (argument.completionCandidates() != null) {
            Stream<String> fixed =
                    StreamSupport.stream(argument.completionCandidates().spliterator(), false);
            return answer(
                    argument.typeInfo().isEnum() ? fixed.map(name -> name.toLowerCase(Locale.ROOT)) : fixed, begun);
        } else if (argument.equals(option("--context").orElse(null))) {
            return answer(cluster.contexts().stream(), begun);
        }
        Completes kind = argument.userObject() instanceof Field field ? field.getAnnotation(Completes.class) : null;
        return kind == null ? List.of(NO_FILES) : answer(cluster.objects(kind.value()).stream(), begun);
    }

    private static List<String> answer(Stream<String> candidates, String begun) {
        List<String> lines = new ArrayList<>(
                candidates.filter(candidate -> candidate.startsWith(begun)).toList());
        lines.add(NO_FILES);
        return lines;
    }
}
