package dev.settle;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.tngtech.archunit.core.domain.JavaClass;
import dev.settle.cluster.Json;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Writes what GraalVM must keep for reflection: the commands, the models, and fabric8's classes behind them. */
public final class ReachabilityMetadata {
    private static final Path RESOURCES = Path.of("src/main/resources");
    private static final List<String> PICOCLI =
            List.of(CommandLine.HelpCommand.class.getName(), "picocli.CommandLine$AutoHelpMixin");

    private ReachabilityMetadata() {}

    public static void main(String[] arguments) throws IOException {
        Path file = Path.of(arguments[0]).toAbsolutePath();
        Files.createDirectories(file.getParent());
        Files.writeString(file, Json.pretty(generate()));
    }

    static JsonNode generate() throws IOException {
        Set<String> types = new TreeSet<>(PICOCLI);
        for (JavaClass type : Product.CLASSES) {
            List<JavaClass> used = type.getDirectDependenciesFromSelf().stream()
                    .map(use -> use.getTargetClass())
                    .toList();
            if (type.isRecord() || type.isEnum() || used.stream().anyMatch(ReachabilityMetadata::makesReflective)) {
                types.add(type.getName());
            }
            used.stream().filter(other -> isModel(other.getName())).forEach(model -> addModel(model.reflect(), types));
        }
        // picocli makes the objects that its annotations name, such as the candidates for an option.
        Product.CLASSES.stream()
                .filter(type ->
                        type.getPackageName().startsWith("dev.settle.cli") && type.isAssignableTo(Iterable.class))
                .forEach(type -> types.add(type.getName()));
        List<?> reflection = types.stream()
                .map(type -> Json.object(
                        "type", type,
                        "allDeclaredConstructors", true,
                        "allDeclaredMethods", true,
                        "allDeclaredFields", true))
                .toList();
        return Json.object(
                "reflection", reflection,
                "resources", resources().stream().map(name -> Map.of("glob", name)).toList());
    }

    private static List<String> resources() throws IOException {
        if (!Files.exists(RESOURCES)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(RESOURCES)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> RESOURCES.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    private static boolean makesReflective(JavaClass used) {
        return used.getPackageName().equals("picocli")
                || used.getPackageName().matches("com\\.fasterxml\\..*annotation");
    }

    private static boolean isModel(String name) {
        return name.startsWith("io.fabric8.");
    }

    private static void addModel(Type type, Set<String> types) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(argument -> addModel(argument, types));
        } else if (type instanceof Class<?> model && isModel(model.getName()) && types.add(model.getName())) {
            for (Field field : model.getDeclaredFields()) {
                if (field.isAnnotationPresent(JsonProperty.class)) {
                    addModel(field.getGenericType(), types);
                }
            }
            Stream.of(model.getAnnotationsByType(JsonSerialize.class)).forEach(how -> addModel(how.using(), types));
            Stream.of(model.getAnnotationsByType(JsonDeserialize.class)).forEach(how -> addModel(how.using(), types));
        }
    }
}
