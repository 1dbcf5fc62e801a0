package dev.settle.cli.print;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * All that a command has of the process around it, so that tests can run commands side by side.
 *
 * @param columns the width of stderr if that is a terminal, or else 0
 * @param keyboard asks a question and gives the typed line; empty if there is nobody to ask
 * @param interrupt completed on Ctrl-C or SIGTERM. A command that asks for it with {@link #interruption} gets time
 *     to end by itself
 * @param program {@code settle} or {@code kubectl settle}
 */
public record Terminal(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        Map<String, String> environment,
        int columns,
        Function<String, Optional<String>> keyboard,
        Interrupt interrupt,
        String program) {

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");

    /** The launcher sets the two properties, because Java cannot see them. */
    public static Terminal ofProcess() {
        return new Terminal(
                System.in,
                new PrintWriter(System.out, true, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                System.getenv(),
                Integer.getInteger("settle.columns", 0),
                Terminal::askOnTty,
                new Interrupt(),
                System.getProperty("settle.name", "settle"));
    }

    private static Optional<String> askOnTty(String question) {
        try (RandomAccessFile tty = new RandomAccessFile("/dev/tty", "rw")) {
            tty.write(question.getBytes(StandardCharsets.UTF_8));
            return Optional.of(Optional.ofNullable(tty.readLine()).orElse(""));
        } catch (IOException noTerminal) {
            return Optional.empty();
        }
    }

    /** Text from a cluster or a file, without the characters that could steer a terminal. */
    public static String clean(String text) {
        return CONTROL.matcher(text.replace("\r\n", "\n")).replaceAll("?");
    }

    /** A line of the result, on stdout. */
    public void print(String line) {
        out.println(clean(line));
    }

    /** A line of progress or an error, on stderr. */
    public void say(String line) {
        err.println(clean(line));
    }

    /** Shows where an error came from, if {@code SETTLE_DEBUG} asks for that. */
    public void debug(Throwable error) {
        if (environment.containsKey("SETTLE_DEBUG")) {
            error.printStackTrace(err);
        }
    }

    /** The answer to a yes-or-no question; empty if there is nobody to ask. */
    public Optional<Boolean> confirm(String question) {
        return keyboard.apply(clean(question) + " [y/N] ")
                .map(answer -> answer.strip().matches("(?i)y(es)?"));
    }

    public CompletableFuture<Void> interruption() {
        return interrupt.listen();
    }

    boolean hasColour() {
        return columns > 0 && environment.getOrDefault("NO_COLOR", "").isEmpty();
    }
}
