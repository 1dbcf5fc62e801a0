package dev.settle.testing;

import java.util.Comparator;
import org.junit.jupiter.api.ClassDescriptor;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;

/** Runs the end-to-end tests that upgrade the cluster after all others, because an upgrade cannot be undone. */
public final class UpgradesLast implements ClassOrderer {
    @Override
    public void orderClasses(ClassOrdererContext context) {
        context.getClassDescriptors()
                .sort(Comparator.comparing((ClassDescriptor test) -> name(test).endsWith("UpgradeE2E"))
                        .thenComparing(UpgradesLast::name));
    }

    private static String name(ClassDescriptor test) {
        return test.getTestClass().getName();
    }
}
