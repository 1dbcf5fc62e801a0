package dev.settle.cluster.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

    @Test
    void oneLongTextThatIsNotLatinIsRefusedByARealSmallHeap(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("long.yaml"), "a: \"" + "x".repeat(7 << 20) + "€\"");
        Process validate = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx48m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "dev.settle.cli.Main",
                        "validate",
                        "-f",
                        file.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(validate.getInputStream()).asString(StandardCharsets.UTF_8).contains("too much input for a heap");
        assertThat(validate.waitFor()).isEqualTo(2);
    }
}
