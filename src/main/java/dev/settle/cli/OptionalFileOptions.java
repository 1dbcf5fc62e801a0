package dev.settle.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code -f}, for a command that can also make its object from flags. */
public final class OptionalFileOptions {
    @Option(
            names = {"-f", "--filename"},
            order = 0,
            paramLabel = "FILE",
            description = FileOptions.DESCRIPTION)
    private List<String> files = new ArrayList<>();

    public List<String> files() {
        return files;
    }
}
