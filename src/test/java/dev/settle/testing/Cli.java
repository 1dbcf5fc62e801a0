package dev.settle.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cli.Main;
import dev.settle.cli.print.Interrupt;
import dev.settle.cli.print.Terminal;
import dev.settle.cluster.Json;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs command lines in this process, with streams and an environment of their own. */
public record Cli(Map<String, String> environment, String stdin, Optional<String> answer, int columns, String program) {
    public static Cli in(Map<String, String> environment) {
        return new Cli(environment, "", Optional.empty(), 0, "settle");
    }

    /** With no cluster at all. */
    public static Cli offline() {
        return in(Map.of("HOME", "/nonexistent"));
    }

    /** A null value unsets the variable. */
    public Cli with(String variable, Object value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.compute(variable, (name, old) -> value == null ? null : value.toString());
        return new Cli(changed, stdin, answer, columns, program);
    }

    public Cli reading(String input) {
        return new Cli(environment, input, answer, columns, program);
    }

    /** There is a keyboard, and this is typed at every question. */
    public Cli answering(String typed) {
        return new Cli(environment, stdin, Optional.of(typed), columns, program);
    }

    public Cli onTerminal(int width) {
        return new Cli(environment, stdin, answer, width, program);
    }

    public Cli named(String name) {
        return new Cli(environment, stdin, answer, columns, name);
    }

    public Ran run(Object... args) {
        return start(args).await();
    }

    public Running start(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(stdin.getBytes(StandardCharsets.UTF_8)),
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                environment,
                columns,
                question -> {
                    answer.ifPresent(typed -> err.write(question + typed + "\n"));
                    return answer;
                },
                new Interrupt(),
                program);
        List<String> words = List.of(args).stream().map(Object::toString).toList();
        CompletableFuture<Integer> exit = CompletableFuture.supplyAsync(() -> Main.run(words, terminal), work -> {
            Thread thread = new Thread(work, "settle " + words);
            thread.setDaemon(true);
            thread.start();
        });
        return new Running(exit, out, err, terminal.interrupt());
    }

    public record Running(CompletableFuture<Integer> exit, StringWriter out, StringWriter err, Interrupt signal) {
        private static final int HUNG_MINUTES = 10;

        public Ran await() {
            int code =
                    exit.completeOnTimeout(-1, HUNG_MINUTES, TimeUnit.MINUTES).join();
            signal.send();
            return new Ran(code, out.toString(), err.toString());
        }

        /** As Ctrl-C does. */
        public Ran interrupt() {
            signal.send();
            return await();
        }

        public void awaitSaying(String text) {
            TestCluster.eventually().until(err::toString, said -> said.contains(text) || exit.isDone());
            if (!err.toString().contains(text)) {
                throw new AssertionError("ended without saying \"" + text + "\": " + await());
            }
        }
    }

    public record Ran(int exit, String out, String err) {
        /** Fails, with all that was printed, unless it exited with this code. */
        public Ran exits(int expected) {
            if (exit != expected) {
                throw new AssertionError(
                        "expected exit " + expected + " but got " + exit + "\nstdout:\n" + out + "\nstderr:\n" + err);
            }
            return this;
        }

        public JsonNode json() {
            return Json.parse(out);
        }
    }
}
