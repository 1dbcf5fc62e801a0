package dev.settle.bench.commands;

import dev.settle.bench.stage.Program;
import dev.settle.bench.stage.Sample;
import dev.settle.bench.stage.Server;
import dev.settle.bench.stage.Stage;
import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Times command lines on one stage. A line is its own row's name, and counts only once its check has passed. */
record Script(Stage stage, int size, BiConsumer<String, Sample> rows, Consumer<Exception> failures) {
    interface Check {
        void of(Program ended) throws IOException;

        default Check and(Check next) {
            return ended -> {
                of(ended);
                next.of(ended);
            };
        }
    }

    static Check prints(int lines, String expression) {
        return ended -> ended.expectLines(lines, expression);
    }

    static Check counts(int wanted, String what, LongSupplier found) {
        return ended -> Stage.expect(what, found.getAsLong(), wanted);
    }

    Check leaves(int wanted, Kind kind, Predicate<KubeObject> test) {
        return ended -> stage.expect(wanted, kind, test);
    }

    Check leaves(int wanted, Kind kind, String condition) {
        return leaves(wanted, kind, object -> object.is(condition));
    }

    int fifth() {
        return size / 5;
    }

    void time(String line, Check check) throws IOException {
        time(line, 0, check);
    }

    /** @param line its words, with N/5 and N for those numbers and '' for an empty one; after a comma, a remark */
    void time(String line, int exit, Check check) throws IOException {
        String[] parts = line.split(", ", 2);
        String[] words = Arrays.stream(parts[0].split(" ")).map(this::fill).toArray(String[]::new);
        Program program = words[0].equals("kubectl")
                ? stage.kubectl(Arrays.copyOfRange(words, 1, words.length))
                : stage.settle(words);
        Sample sample = program.await(exit);
        try {
            check.of(program);
            rows.accept("`" + parts[0] + "`" + (parts.length > 1 ? ", " + parts[1] : ""), sample);
        } catch (IOException | IllegalStateException e) {
            failures.accept(new IOException("the check of `" + parts[0] + "`: " + e.getMessage(), e));
        }
    }

    private String fill(String word) {
        return switch (word) {
            case "N" -> String.valueOf(size);
            case "N/5" -> String.valueOf(fifth());
            case "''" -> "";
            default -> word;
        };
    }

    /** Starts the controller, which looks at the objects that are there, and then times it on new ones. */
    void serve(String name, int present, List<KubeObject> objects, Runnable check) throws IOException {
        Server server = new Server(stage);
        server.startUp(present);
        Sample sample = server.drive(objects);
        check.run();
        rows.accept(name + " under `serve`", sample);
    }
}
