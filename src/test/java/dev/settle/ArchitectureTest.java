package dev.settle;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.settle.Product.CLASSES;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the packages to the layers in docs/architecture.md. Any package that is not named here is a feature. */
class ArchitectureTest {
    private static final String ROOT = "dev.settle.";

    private static final Map<String, List<String>> SHARED = Map.of(
            "proxy", List.of(),
            "text", List.of(),
            "cluster", List.of("proxy"),
            "host", List.of("proxy"),
            "template", List.of(),
            "reconcile", List.of("cluster"),
            "job", List.of("reconcile", "cluster", "text"));
    private static final Set<String> MODES = Set.of("serve", "sandbox");

    static Stream<String> packagesBelowCli() {
        return CLASSES.stream()
                .map(type -> type.getPackageName().split("\\.", -1)[2])
                .filter(name -> !name.equals("cli"))
                .distinct()
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("packagesBelowCli")
    void aPackageUsesOnlyTheLayersBelowIt(String name) {
        List<String> allowed = new ArrayList<>(SHARED.getOrDefault(name, List.copyOf(SHARED.keySet())));
        if (MODES.contains(name)) {
            packagesBelowCli().filter(other -> !MODES.contains(other)).forEach(allowed::add);
        }
        allowed.add(name);
        String[] patterns = allowed.stream().map(other -> ROOT + other + "..").toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage(ROOT + name + "..")
                .should()
                .dependOnClassesThat(resideInAPackage(ROOT + ".").and(resideOutsideOfPackages(patterns)))
                .check(CLASSES);
    }

    @Test
    void onlyTheCommandLineKnowsPicocliOrEndsTheProcess() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + "cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(CLASSES);
    }

    /** NullAway checks only what is marked. */
    @Test
    void everyPackageIsNullMarked() {
        assertThat(CLASSES.stream()
                        .map(JavaClass::getPackage)
                        .filter(found -> !found.isAnnotatedWith(NullMarked.class))
                        .map(found -> found.getName())
                        .distinct())
                .isEmpty();
    }
}
