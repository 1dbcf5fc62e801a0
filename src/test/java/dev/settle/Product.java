package dev.settle;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import java.nio.file.Files;
import java.nio.file.Path;

/** The compiled classes of src/main. */
final class Product {
    static final JavaClasses CLASSES =
            new ClassFileImporter().withImportOption(Product::holds).importPackages("dev.settle");

    private Product() {}

    private static boolean holds(Location file) {
        String source = file.asURI().toString().replaceAll(".*/(dev/settle/[^$.]*).*", "src/main/java/$1.java");
        return Files.exists(Path.of(source));
    }
}
