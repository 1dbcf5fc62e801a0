package dev.settle.operation.model;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Kubernetes release. */
public record Version(int major, int minor, int patch) implements Comparable<Version> {
    private static final String NUMBER = "(0|[1-9]\\d{0,3})";
    private static final Pattern RELEASE = Pattern.compile("v?" + NUMBER + "\\." + NUMBER + "\\." + NUMBER);
    private static final Pattern REPORTED = Pattern.compile("v" + NUMBER + "\\." + NUMBER + "\\." + NUMBER);
    private static final Comparator<Version> ORDER = Comparator.comparingInt(Version::major)
            .thenComparingInt(Version::minor)
            .thenComparingInt(Version::patch);

    /** @throws IllegalArgumentException unless the text is exactly a release, with or without its {@code v} */
    public static Version parse(String text) {
        Matcher release = RELEASE.matcher(text);
        if (!release.matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not a release such as v1.34.3");
        }
        return of(release);
    }

    /** The first version in what a program or a node says about itself, without a vendor's suffix. */
    public static Optional<Version> find(String text) {
        Matcher found = REPORTED.matcher(text);
        return found.find() ? Optional.of(of(found)) : Optional.empty();
    }

    private static Version of(Matcher found) {
        return new Version(
                Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2)), Integer.parseInt(found.group(3)));
    }

    public boolean isBefore(Version other) {
        return compareTo(other) < 0;
    }

    /** As package managers write it. */
    public String bare() {
        return major + "." + minor + "." + patch;
    }

    @Override
    public int compareTo(Version other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return "v" + bare();
    }
}
