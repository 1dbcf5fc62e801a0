package dev.settle.kubebench.plan;

import dev.settle.kubebench.model.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The dependencies between tasks. Unknown names are ignored here, and reported by the checks. */
final class TaskGraph {
    private final Map<String, Task> tasks = new LinkedHashMap<>();
    private final List<Task> order = new ArrayList<>();
    private final List<List<String>> cycles = new ArrayList<>();

    TaskGraph(List<Task> all) {
        all.forEach(task -> tasks.putIfAbsent(task.name(), task));
        Set<String> seen = new HashSet<>();
        tasks.values().forEach(task -> visit(task, new ArrayList<>(), seen));
    }

    private void visit(Task task, List<String> path, Set<String> seen) {
        if (!seen.add(task.name())) {
            int start = path.indexOf(task.name());
            if (start >= 0) {
                cycles.add(Stream.concat(path.stream().skip(start), Stream.of(task.name()))
                        .toList());
            }
            return;
        }
        path.add(task.name());
        dependenciesOf(task).forEach(dependency -> visit(dependency, path, seen));
        path.remove(path.size() - 1);
        order.add(task);
    }

    private Stream<Task> dependenciesOf(Task task) {
        return task.dependencies().stream().distinct().flatMap(name -> Stream.ofNullable(tasks.get(name)));
    }

    /** Each task after those that it depends on. */
    List<Task> order() {
        return order;
    }

    /** Each as a path that ends where it starts. */
    List<List<String>> cycles() {
        return cycles;
    }

    /** The tasks that are over before this one starts. */
    Collection<Task> ancestors(Task task) {
        Map<String, Task> found = new LinkedHashMap<>();
        Deque<Task> open = new ArrayDeque<>(List.of(task));
        while (!open.isEmpty()) {
            dependenciesOf(open.pop()).forEach(dependency -> {
                if (found.putIfAbsent(dependency.name(), dependency) == null) {
                    open.push(dependency);
                }
            });
        }
        return found.values();
    }
}
