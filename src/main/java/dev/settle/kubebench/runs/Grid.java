package dev.settle.kubebench.runs;

import dev.settle.cluster.BadInputException;
import dev.settle.cluster.Spelling;
import dev.settle.kubebench.model.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The values that each parameter takes in a sweep. */
public record Grid(Map<String, List<String>> values) {
    /**
     * @param flags each {@code name=a,b}; a comma after a backslash is part of the value
     * @throws BadInputException if one is not
     */
    public static Grid parse(List<String> flags) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        for (String flag : flags) {
            String[] parts = flag.split("=", 2);
            if (parts.length < 2 || parts[0].isEmpty()) {
                throw new BadInputException("--param takes NAME=VALUE or NAME=A,B, not " + Spelling.quote(flag));
            }
            List<String> each = Stream.of(parts[1].split("(?<!\\\\),", -1))
                    .map(value -> value.replace("\\,", ","))
                    .toList();
            if (values.put(parts[0], each) != null || Set.copyOf(each).size() < each.size()) {
                throw new BadInputException(
                        "--param gives " + parts[0] + " or one of its values twice; --repeat runs a value again");
            }
        }
        return new Grid(values);
    }

    /** Only the parameters that a benchmark has. */
    Grid of(Values arguments) {
        Map<String, List<String>> own = new LinkedHashMap<>(values);
        own.keySet().removeIf(name -> !arguments.hasParameter(name));
        return new Grid(own);
    }

    /** A double, so that no grid is too large to count. */
    double size() {
        return values.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
    }

    /** Every combination, the last parameter changing fastest. */
    List<Map<String, String>> points() {
        List<Map<String, String>> points = List.of(Map.of());
        for (Map.Entry<String, List<String>> axis : values.entrySet()) {
            points = points.stream()
                    .flatMap(point -> axis.getValue().stream().map(value -> with(point, axis.getKey(), value)))
                    .toList();
        }
        return points;
    }

    private static Map<String, String> with(Map<String, String> point, String name, String value) {
        Map<String, String> more = new HashMap<>(point);
        more.put(name, value);
        return more;
    }
}
