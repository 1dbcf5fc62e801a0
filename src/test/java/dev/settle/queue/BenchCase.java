package dev.settle.queue;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty bench. */
abstract class BenchCase {
    Bench bench;

    @BeforeEach
    void open(@TempDir Path folder) {
        bench = new Bench(folder);
    }

    @AfterEach
    void close() {
        bench.close();
    }

    /** A table's lines, with one space between the cells. */
    static String squeezed(String table) {
        return table.replaceAll(" +", " ");
    }
}
