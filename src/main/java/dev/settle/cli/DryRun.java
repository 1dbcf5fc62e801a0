package dev.settle.cli;

/** The values of {@code --dry-run}, as kubectl has them. */
public enum DryRun {
    NONE,
    CLIENT,
    SERVER
}
