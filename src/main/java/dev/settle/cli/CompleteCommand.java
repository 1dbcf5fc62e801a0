package dev.settle.cli;

import dev.settle.cli.completion.Completer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

@Command(
        name = "__complete",
        hidden = true,
        description = "Print what the last word could be, for a shell or for kubectl.",
        preprocessor = CompleteCommand.TakeAll.class)
final class CompleteCommand extends SettleCommand {
    private final List<String> words = new ArrayList<>();

    /** The words are another command's, so none of them is an option of this one. */
    static final class TakeAll implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> args, CommandSpec command, ArgSpec none, Map<String, Object> info) {
            while (!args.isEmpty()) {
                ((CompleteCommand) command.userObject()).words.add(args.pop());
            }
            return true;
        }
    }

    @Override
    protected Exit run() {
        List<String> typed = words.isEmpty() ? List.of("") : words;
        List<String> finished = Main.commandFirst(typed.subList(0, typed.size() - 1));
        CommandSpec root = RootCommand.create(terminal(), finished.isEmpty() ? "" : finished.get(0))
                .getCommandSpec();
        new Completer(
                        root,
                        CommandSpec.forAnnotatedObject(new ClusterOptions()),
                        terminal().environment())
                .complete(finished, typed.get(typed.size() - 1))
                .forEach(terminal()::print);
        return Exit.SETTLED;
    }
}
