package dev.settle.bench.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.bench.stage.Sample;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CommandsTest {
    @Test
    void onlyACellThatGrewFasterThanItsSizeIsMarked() {
        Map<Integer, Sample> row = Map.of(10, took(0.1), 200, took(1), 1000, took(5.5), 5000, took(33));

        assertThat(Commands.cell(row, 200)).isEqualTo("1.00 s, 100 MB");
        assertThat(Commands.cell(row, 1000)).isEqualTo("5.50 s, 100 MB");
        assertThat(Commands.cell(row, 5000)).isEqualTo("**33.00 s, 100 MB (6.0x)**");
        assertThat(Commands.cell(row, 50)).startsWith("failed");
    }

    private static Sample took(double seconds) {
        return new Sample(seconds, Double.NaN, 100, Double.NaN, Double.NaN);
    }
}
