package dev.settle.cluster.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;

class BudgetTest {
    private static final long HEAP = 3 << 20;

    @Test
    void inputThatWouldFillASmallHeapIsRefused() {
        assertThat(Texts.parse("- x\n".repeat(10_000), "few", true, new Budget(HEAP)))
                .hasSize(1);
        assertThatThrownBy(() -> Texts.parse("- x\n".repeat(30_000), "many", true, new Budget(HEAP)))
                .hasMessageContaining("too much input for a heap of 3 MiB");
        assertThatThrownBy(() -> Texts.read(new ByteArrayInputStream(new byte[1 << 20]), "long", new Budget(HEAP)))
                .hasMessageContaining("too much input for a heap of 3 MiB");
    }
}
