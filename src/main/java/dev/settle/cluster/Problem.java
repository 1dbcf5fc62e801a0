package dev.settle.cluster;

/**
 * Something wrong with an object.
 *
 * @param path where, as in {@code spec.tasks[2].name}; it leads to the line in the user's file
 */
public record Problem(String path, String message) {
    @Override
    public String toString() {
        return path.isEmpty() ? message : path + ": " + message;
    }
}
