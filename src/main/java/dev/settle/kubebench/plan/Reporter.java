package dev.settle.kubebench.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.kubebench.model.Containers;
import dev.settle.kubebench.model.Task;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A container task that calls {@code reporter csv} in Kubebench's agent image. settle's agent stands in for it. */
record Reporter(Map<String, String> flags) {
    static final String INPUT = "input-file";
    static final String OUTPUT = "output-file";

    /** Empty for any other task, and for a reporter in an image of the user's own. */
    static Optional<Reporter> in(Task task) {
        JsonNode container = task.container();
        if (container == null
                || !AgentContainers.isKubebenchs(container.path("image").asText())) {
            return Optional.empty();
        }
        List<String> words = Containers.words(container);
        if (words.size() < 2
                || !words.get(0).matches("(.*/)?reporter")
                || !words.get(1).equals("csv")) {
            return Optional.empty();
        }
        Map<String, String> flags = new TreeMap<>();
        for (Iterator<String> rest = words.listIterator(2); rest.hasNext(); ) {
            String[] flag = rest.next().replaceFirst("^--?", "").split("=", 2);
            flags.put(flag[0], flag.length > 1 ? flag[1] : rest.hasNext() ? rest.next() : "");
        }
        return Optional.of(new Reporter(flags));
    }

    String flag(String name) {
        return flags.getOrDefault(name, "");
    }

    boolean isComplete() {
        return flags.keySet().equals(Set.of(INPUT, OUTPUT)) && !flags.containsValue("");
    }
}
