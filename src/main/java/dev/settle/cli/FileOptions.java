package dev.settle.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code -f}, for a command that has no other way to name its objects. */
final class FileOptions {
    static final String DESCRIPTION = "A manifest, a folder of them, or - for stdin; repeatable.";

    @Option(
            names = {"-f", "--filename"},
            order = 0,
            required = true,
            paramLabel = "FILE",
            description = DESCRIPTION)
    List<String> files = new ArrayList<>();
}
