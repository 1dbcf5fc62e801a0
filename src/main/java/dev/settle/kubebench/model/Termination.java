package dev.settle.kubebench.model;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * Named texts in a container's termination message: the way that results and outputs leave a pod with no volume, no
 * agent and no rights. A message with no names in it is result.json itself.
 */
public final class Termination {
    /** The kubelet keeps this many bytes, from the end. */
    public static final int LIMIT = 4096;
    /** Not a possible name of an output. */
    public static final String RESULT = "result.json";

    public static final String TOO_MUCH =
            "under the jobs engine, a task's outputs and its result.json must together be under 4 KiB; pass more on a volume";

    private static final String SEPARATOR = "\u001e";

    /**
     * Runs a command, then writes the files that its arguments name in this format. The arguments are pairs of a name
     * and a path, then {@code --}, then the command; none of them is ever parsed as shell text.
     */
    private static final String WRAPPER = """
            run() { while [ "$1" != -- ]; do shift 2; done; shift; exec "$@"; }
            trap 'kill "$pid"; wait "$pid"; exit 143' TERM
            run "$@" & pid=$!
            wait "$pid"; code=$?
            while [ "$1" != -- ]; do
              if [ -f "$2" ]; then printf '\\036%s\\n' "$1"; cat "$2"; fi
              shift 2
            done >/dev/termination-log
            exit "$code"
            """;

    private Termination() {}

    /** @param files paths by the name that each is to be reported under */
    public static List<String> wrap(Map<String, String> files, List<String> command) {
        List<String> wrapped = new ArrayList<>(List.of("sh", "-c", WRAPPER, "outputs"));
        files.forEach((name, path) -> wrapped.addAll(List.of(name, path)));
        wrapped.add("--");
        wrapped.addAll(command);
        return wrapped;
    }

    public static String encode(Map<String, String> texts) {
        return texts.entrySet().stream()
                .map(text -> SEPARATOR + text.getKey() + "\n" + text.getValue())
                .collect(Collectors.joining());
    }

    /** Whether the kubelet may have cut it. */
    public static boolean isFull(String message) {
        return message.getBytes(StandardCharsets.UTF_8).length >= LIMIT;
    }

    public static Map<String, String> decode(String message) {
        if (!message.startsWith(SEPARATOR)) {
            return message.isBlank() ? Map.of() : Map.of(RESULT, message);
        }
        Map<String, String> texts = new LinkedHashMap<>();
        for (String part : message.substring(1).split(SEPARATOR, -1)) {
            texts.putIfAbsent(StringUtils.substringBefore(part, "\n"), StringUtils.substringAfter(part, "\n"));
        }
        return texts;
    }
}
