package dev.settle.cli;

import dev.settle.cli.print.Terminal;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has. One that needs no cluster extends this directly. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpAutoWidth = false,
        optionListHeading = "%nOptions:%n",
        commandListHeading = "%nCommands:%n")
public abstract class SettleCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 999,
            description = "Show this help.")
    boolean help;

    protected abstract Exit run() throws IOException;

    @Override
    public final Integer call() throws IOException {
        return run().code();
    }

    protected final CommandSpec spec() {
        return Objects.requireNonNull(spec);
    }

    protected final Terminal terminal() {
        return ((RootCommand) spec().root().userObject()).terminal;
    }
}
