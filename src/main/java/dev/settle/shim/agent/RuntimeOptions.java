package dev.settle.shim.agent;

import java.util.Optional;
import java.util.regex.Pattern;
import org.tomlj.Toml;
import org.tomlj.TomlVersion;

/** The rules for {@code containerdRuntimeOptions}, whose values are pasted into containerd's config as they are. */
public final class RuntimeOptions {
    private static final int VALUE_LIMIT = 4096;
    private static final int BRACKET_LIMIT = 64;
    private static final Pattern KEY = Pattern.compile("[A-Za-z0-9_-]{1,128}");
    // Nearly every value is one of these, and then the TOML parser need not be loaded.
    private static final Pattern PLAIN = Pattern.compile("true|false|0|[1-9][0-9]{0,17}|\"[ -!#-\\[\\]-~]*\"");

    private RuntimeOptions() {}

    /** Why this option cannot be written, if it cannot. The value is never repeated: it may be a secret. */
    public static Optional<String> problem(String key, String rawValue) {
        if (!KEY.matcher(key).matches()) {
            return Optional.of("an option's name is 1 to 128 letters, digits, dashes and underscores");
        }
        if (rawValue.length() > VALUE_LIMIT) {
            return Optional.of("the value is longer than " + VALUE_LIMIT + " characters");
        }
        if (rawValue.chars().anyMatch(Character::isISOControl)) {
            return Optional.of("the value must be on one line, with no control characters");
        }
        // k3s and rke2 read their config as a Go template, and microk8s substitutes variables in it.
        if (rawValue.contains("{{") || rawValue.contains("${")) {
            return Optional.of("the value must not hold {{ or ${, which some distributions would expand");
        }
        if (rawValue.chars().filter(c -> c == '[' || c == '{').count() > BRACKET_LIMIT) {
            return Optional.of("the value holds more than " + BRACKET_LIMIT + " arrays and tables");
        }
        if (PLAIN.matcher(rawValue).matches()
                || !Toml.parse("value = " + rawValue, TomlVersion.V1_0_0).hasErrors()) {
            return Optional.empty();
        }
        return Optional.of(
                "the value is not a TOML literal; a string needs quotes of its own, as in '\"/usr/bin/crun\"'");
    }
}
