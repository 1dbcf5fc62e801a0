package dev.settle.cli;

/** A command that only holds others. */
public abstract class CommandGroup extends SettleCommand {
    @Override
    protected final Exit run() {
        spec().commandLine().usage(terminal().err());
        return Exit.BAD_INPUT;
    }
}
