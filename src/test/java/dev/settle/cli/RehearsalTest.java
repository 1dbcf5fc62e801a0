package dev.settle.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import org.junit.jupiter.api.Test;

class RehearsalTest {
    /** An install ignores a command that fails, so only its slow start would show it. */
    @Test
    void everyCommandRunsToItsEnd() throws IOException {
        StringWriter said = new StringWriter();
        List<String> failed = Rehearsal.run(new PrintWriter(Writer.nullWriter()), new PrintWriter(said));
        assertThat(failed).as(said.toString()).isEmpty();
    }
}
