package dev.settle.cli;

import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Durations;
import dev.settle.cluster.Selector;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "settle",
        description = "Reconciles Kubernetes resources once, or continuously as a controller.",
        footer = {"%nExample:", "  ${ROOT-COMMAND-NAME} apply -f shim.yaml"})
final class RootCommand extends CommandGroup {
    private static final List<Class<?>> CORE =
            List.of(ApplyCommand.class, PlanCommand.class, DeleteCommand.class, StatusCommand.class);

    final Terminal terminal;

    @Option(names = "--version", versionHelp = true, description = "Print the version.")
    boolean version;

    private RootCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** @param wanted the first word typed. Every other command is only listed, which saves start-up time */
    static CommandLine create(Terminal terminal, String wanted) {
        return create(terminal, wanted::equals);
    }

    /** @param built takes the name of each command that needs its options and subcommands */
    static CommandLine create(Terminal terminal, Predicate<String> built) {
        CommandLine line = new CommandLine(new RootCommand(terminal)).setCommandName(terminal.program());
        line.getCommandSpec()
                .version("settle "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        for (Class<?> type :
                Stream.of(CORE, Features.COMMANDS).flatMap(List::stream).toList()) {
            Command command = type.getAnnotation(Command.class);
            line.addSubcommand(command.name(), built.test(command.name()) ? type : listing(command));
        }
        return line.setOut(terminal.out())
                .setErr(terminal.err())
                .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, checked(Durations::parse))
                .registerConverter(Selector.class, checked(Selector::parse));
    }

    private static CommandSpec listing(Command command) {
        CommandSpec spec = CommandSpec.create().name(command.name());
        spec.usageMessage().description(command.description()).hidden(command.hidden());
        return spec;
    }

    private static <T> ITypeConverter<T> checked(Function<String, T> parse) {
        return text -> {
            try {
                return parse.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }
}
