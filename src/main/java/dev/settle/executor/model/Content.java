package dev.settle.executor.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.settle.cluster.Doc;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A test's files. */
public record Content(
        @Doc("string and file-uri become /data/test-content; git is checked out in /data/repo.") @Nullable
        Type type,

        @Doc("The text, for string.") @Nullable String data,

        @Doc("An http or https URL, for file-uri.") @Nullable
        String uri,

        @Doc("The repository, for git.") @Nullable Repository repository) {

    public static final Content NONE = new Content(null, null, null, null);

    public enum Type {
        @JsonProperty("string")
        STRING,
        @JsonProperty("file-uri")
        FILE_URI,
        @JsonProperty("git-file")
        GIT_FILE,
        @JsonProperty("git-dir")
        GIT_DIR,
        @JsonProperty("git")
        GIT
    }

    public enum Auth {
        @JsonProperty("basic")
        BASIC,
        @JsonProperty("header")
        HEADER,
        @JsonProperty("github")
        GITHUB
    }

    public record Repository(
            @Doc("git, if given.") @Nullable String type,
            @Doc("An http or https URL.") @Nullable String uri,

            @Doc("A branch or tag. The default is the repository's own.") @Nullable
            String branch,

            @Doc("A commit, which wins over branch.") @Nullable
            String commit,

            @Doc("Only this file or folder is checked out, unless workingDir is set.") @Nullable
            String path,

            @Doc("Where the test runs. A relative path is under /data/repo.") @Nullable
            String workingDir,

            @Doc("Holds the user name.") @Nullable SecretKey usernameSecret,
            @Doc("Holds the password or token.") @Nullable SecretKey tokenSecret,

            @Doc("A Secret that is mounted at /etc/certs. The checkout trusts its .crt and .pem files.") @Nullable
            String certificateSecret,

            @Doc("basic (the default), or header for a bearer token. github is not supported.") @Nullable
            Auth authType) {}

    public record SecretKey(
            @Doc("The Secret's name.") String name,
            @Doc("The key in it.") String key) {}

    public boolean inGit() {
        return type == Type.GIT || type == Type.GIT_DIR || type == Type.GIT_FILE;
    }

    /** The repository, if it is what the test runs from. */
    public Optional<Repository> git() {
        return inGit() ? Optional.ofNullable(repository) : Optional.empty();
    }

    /** Whether settle's agent has to fetch it. */
    public boolean remote() {
        return inGit() || type == Type.FILE_URI;
    }
}
