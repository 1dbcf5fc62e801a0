package dev.settle.serve;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One JSON object on each line. JSON escapes control characters, so text from the cluster cannot forge a line. */
public record Log(PrintWriter out) {
    enum Level {
        INFO,
        WARN,
        ERROR
    }

    /** @param fields alternating names and values */
    void write(Level level, String message, @Nullable Object... fields) {
        ObjectNode line = Json.object(
                "time", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString(),
                "level", level.name().toLowerCase(Locale.ROOT),
                "msg", message);
        line.setAll(Json.object(fields));
        out.println(Json.text(line));
        out.flush();
    }
}
