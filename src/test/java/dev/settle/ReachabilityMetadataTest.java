package dev.settle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.settle.cli.CommandReference;
import dev.settle.cli.Features;
import dev.settle.cluster.Shape;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** The generator reads class files. This asks the running program what it reflects on, and compares. */
class ReachabilityMetadataTest {
    private static JsonNode metadata;

    private final Set<Class<?>> needed = new HashSet<>();

    @BeforeAll
    static void generate() throws IOException {
        metadata = ReachabilityMetadata.generate();
    }

    @Test
    void coversEveryCommandAndWhatItsOptionsName() {
        addCommand(CommandReference.root().getCommandSpec());

        assertCovered("dev.settle.cli.sandbox.UpCommand", "dev.settle.cli.ClusterOptions");
    }

    @Test
    void coversEveryResourceAndAgentRequest() {
        Features.reconcilers().forEach(reconciler -> {
            addModel(reconciler.definition().spec());
            addModel(reconciler.definition().status());
        });
        Features.agents().forEach(agent -> addModel(agent.requestType()));

        assertCovered("io.fabric8.kubernetes.api.model.Toleration");
    }

    @Test
    void everyResourceThatItNamesIsOnTheClassPath() {
        assertThat(metadata.findValuesAsText("glob"))
                .isNotEmpty()
                .allMatch(name -> getClass().getClassLoader().getResource(name) != null);
    }

    private void assertCovered(String... samples) {
        List<String> names = needed.stream().map(Class::getName).toList();
        assertThat(names).contains(samples);
        assertThat(metadata.findValuesAsText("type")).containsAll(names);
    }

    private void addCommand(CommandSpec command) {
        for (Class<?> type = command.userObject().getClass(); type != Object.class; type = type.getSuperclass()) {
            needed.add(type);
        }
        for (ArgSpec argument : command.args()) {
            Stream.of(argument.auxiliaryTypes()).filter(Class::isEnum).forEach(needed::add);
            Stream.concat(Stream.of(argument.converters()), Stream.ofNullable(argument.completionCandidates()))
                    .map(Object::getClass)
                    .filter(type -> type.getName().startsWith("dev.settle.") && !type.isHidden())
                    .forEach(needed::add);
        }
        command.mixins().values().forEach(this::addCommand);
        command.subcommands().values().forEach(line -> addCommand(line.getCommandSpec()));
    }

    private void addModel(Type type) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(this::addModel);
        } else if (type instanceof Class<?> model
                && model.getName().matches("(dev\\.settle|io\\.fabric8)\\..*")
                && !model.isInterface()
                && needed.add(model)) {
            if (model.isRecord()) {
                for (RecordComponent component : model.getRecordComponents()) {
                    addModel(component.getGenericType());
                    Stream.of(component.getAnnotationsByType(Shape.class)).forEach(shape -> addModel(shape.value()));
                }
            } else {
                Stream.of(model.getMethods())
                        .filter(method -> method.getName().startsWith("get"))
                        .map(Method::getGenericReturnType)
                        .forEach(this::addModel);
            }
        }
    }
}
