package dev.settle.template;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Gives each variable a slot while parsing, so that rendering needs no names. */
final class Scopes {
    private final Deque<Map<String, Integer>> open = new ArrayDeque<>();
    private int slots;

    Scopes() {
        open();
        declare("$");
    }

    void open() {
        open.push(new HashMap<>());
    }

    void close() {
        open.pop();
    }

    int declare(String name) {
        open.getFirst().put(name, slots);
        return slots++;
    }

    Optional<Integer> find(String name) {
        return open.stream()
                .filter(scope -> scope.containsKey(name))
                .findFirst()
                .map(scope -> scope.get(name));
    }

    int slots() {
        return slots;
    }
}
