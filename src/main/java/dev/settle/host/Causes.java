package dev.settle.host;

import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Exceptions in words. The message of several of Java's is only a name, and the class is the cause. */
public final class Causes {
    private Causes() {}

    public static String of(Throwable failure) {
        String message = failure.getMessage();
        if (failure instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
            return of(wrapper.getCause());
        } else if (message == null) {
            return failure.getClass().getSimpleName();
        } else if (failure instanceof NoSuchFileException) {
            return message + ": no such file or folder";
        } else if (failure instanceof AccessDeniedException) {
            return message + ": permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return message + ": a file of that name is in the way";
        } else if (failure instanceof NotDirectoryException) {
            return message + ": not a folder";
        } else if (failure instanceof UnknownHostException) {
            return "unknown host " + message;
        }
        return message;
    }
}
