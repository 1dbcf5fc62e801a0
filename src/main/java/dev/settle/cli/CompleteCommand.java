package dev.settle.cli;

import dev.settle.cli.completion.Completer;
import dev.settle.cli.print.Terminal;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** Prints what the last word could be, for a shell or for kubectl. Its words are another command's, so none is parsed. */
final class CompleteCommand {
    static final String NAME = "__complete";

    private CompleteCommand() {}

    static Exit run(List<String> words, Terminal terminal) {
        List<String> typed = words.isEmpty() ? List.of("") : words;
        List<String> finished = Main.commandFirst(typed.subList(0, typed.size() - 1));
        CommandSpec root = RootCommand.create(terminal, finished.isEmpty() ? "" : finished.get(0))
                .getCommandSpec();
        new Completer(root, CommandSpec.forAnnotatedObject(new ClusterOptions()), terminal.environment())
                .complete(finished, typed.get(typed.size() - 1))
                .forEach(terminal::print);
        return Exit.SETTLED;
    }
}
