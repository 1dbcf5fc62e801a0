package dev.settle.operation.model;

import java.util.List;
import java.util.stream.Stream;

/** Installs Kubernetes' packages from the repositories that a node is set up with. */
public enum PackageManager {
    Apt,
    Yum;

    private static final String DESPITE_EXCLUDES = "--disableexcludes=kubernetes";

    /** Commands that fail unless the release is on offer, and that install nothing. */
    public List<List<String>> lookUp(Version version, List<String> packages) {
        return this == Apt
                ? List.of(List.of("apt-get", "update"), aptInstall("--simulate", version, packages))
                : List.of(yum("list", version, packages));
    }

    public List<List<String>> install(Version version, List<String> packages) {
        return this == Apt
                ? List.of(
                        List.of("apt-get", "update"),
                        aptInstall("--option=Dpkg::Options::=--force-confold", version, packages),
                        join(List.of("apt-mark", "hold"), packages, ""))
                : List.of(yum("install", version, packages));
    }

    private static List<String> aptInstall(String option, Version version, List<String> packages) {
        List<String> install = List.of("apt-get", "install", "--yes", "--allow-change-held-packages", option);
        return join(install, packages, "=" + version.bare() + "-*");
    }

    private static List<String> yum(String verb, Version version, List<String> packages) {
        return join(List.of("yum", verb, "-y", DESPITE_EXCLUDES), packages, "-" + version.bare() + "-*");
    }

    private static List<String> join(List<String> command, List<String> packages, String suffix) {
        return Stream.concat(command.stream(), packages.stream().map(name -> name + suffix))
                .toList();
    }
}
