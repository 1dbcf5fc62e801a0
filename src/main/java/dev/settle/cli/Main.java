package dev.settle.cli;

import dev.settle.cli.print.Terminal;
import dev.settle.cluster.ApiException;
import dev.settle.cluster.BadInputException;
import dev.settle.cluster.login.WarmUp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs one command line, and turns whatever goes wrong into a sentence and an exit code. */
public final class Main {
    private static final long STOP_PATIENCE_SECONDS = 40;

    /** Words that show that no cluster will be contacted. */
    private static final Set<String> OFFLINE =
            Set.of("-h", "--help", "--version", CompleteCommand.NAME, "completion", "validate", "render", "agent");

    private Main() {}

    public static void main(String[] args) {
        if (args.length > 0 && Collections.disjoint(OFFLINE, List.of(args))) {
            WarmUp.start();
        }
        Terminal terminal = Terminal.ofProcess();
        CompletableFuture<Integer> exit = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            // Only a signal gets here before the command has ended.
            if (!exit.isDone()) {
                long patience = terminal.interrupt().send() ? STOP_PATIENCE_SECONDS : 0;
                Runtime.getRuntime()
                        .halt(exit.completeOnTimeout(Exit.UNFINISHED.code(), patience, TimeUnit.SECONDS)
                                .join());
            }
        }));
        // A watch or a worker that died unseen, as when memory runs out, would leave the process waiting for ever.
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            if (error instanceof Error || thread.getName().equals("main")) {
                try {
                    explain(error, terminal);
                } finally {
                    Runtime.getRuntime().halt(Exit.COULD_NOT_WORK.code());
                }
            }
            terminal.debug(error);
        });
        exit.complete(run(List.of(args), terminal));
        System.exit(exit.join());
    }

    public static int run(List<String> typed, Terminal terminal) {
        List<String> args = commandFirst(typed);
        try {
            if (!typed.isEmpty() && typed.get(0).equals(CompleteCommand.NAME)) {
                return CompleteCommand.run(typed.subList(1, typed.size()), terminal)
                        .code();
            }
            CommandLine line = RootCommand.create(terminal, args.isEmpty() ? "" : args.get(0));
            line.setParameterExceptionHandler((error, all) -> badUsage(error, terminal));
            line.setExecutionExceptionHandler(
                    (error, command, parsed) -> explain(error, terminal).code());
            return line.execute(args.toArray(String[]::new));
        } finally {
            terminal.out().flush();
            terminal.err().flush();
        }
    }

    /** kubectl lets flags stand before the command, so they may here. */
    static List<String> commandFirst(List<String> typed) {
        List<String> args = new ArrayList<>(typed);
        int flags = 0;
        while (flags < args.size() && args.get(flags).startsWith("-")) {
            flags += ClusterOptions.WITH_A_VALUE.contains(args.get(flags)) ? 2 : 1;
        }
        if (flags < args.size()) {
            Collections.rotate(args, -flags);
        }
        return args;
    }

    private static int badUsage(ParameterException error, Terminal terminal) {
        terminal.say("error: " + error.getMessage());
        if (error instanceof UnmatchedArgumentException unmatched) {
            unmatched.printSuggestions(terminal.err());
        }
        terminal.say("See '" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return Exit.BAD_INPUT.code();
    }

    private static Exit explain(Throwable error, Terminal terminal) {
        if (error instanceof BadInputException) {
            String.valueOf(error.getMessage()).lines().forEach(line -> terminal.say("error: " + line));
            return Exit.BAD_INPUT;
        } else if (error instanceof ApiException || error instanceof IOException) {
            terminal.say("error: " + error.getMessage());
        } else if (error instanceof UncheckedIOException wrapped) {
            terminal.say("error: " + wrapped.getMessage());
        } else {
            terminal.say("error: settle went wrong: " + error + " (set SETTLE_DEBUG=1 to see where)");
        }
        terminal.debug(error);
        return Exit.COULD_NOT_WORK;
    }
}
