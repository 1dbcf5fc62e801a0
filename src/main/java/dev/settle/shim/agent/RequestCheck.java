package dev.settle.shim.agent;

import dev.settle.cluster.Names;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A request's words become paths and TOML on the node, so the node checks them whatever the driver did. */
public final class RequestCheck {
    private static final Pattern PLAIN_PATH = Pattern.compile("(/(?!\\.{1,2}(/|$))[A-Za-z0-9._@+-]+)+/?");
    private static final int PATH_LIMIT = 512;

    private RequestCheck() {}

    static void require(ShimRequest request) throws IOException {
        require(Names.isDnsSubdomain(request.shim()), "\"" + request.shim() + "\" is not the name of a Shim");
        require(Names.isDnsLabel(request.handler()), "the handler \"" + request.handler() + "\" is not a DNS label");
        requirePath(request.installDir());
        String configPath = request.configPath();
        if (configPath != null) {
            requirePath(configPath);
        }
        if (request.operation() == ShimRequest.Operation.INSTALL) {
            String sha256 = request.sha256();
            require(request.url() != null, "an install needs a URL");
            require(sha256 == null || sha256.matches("[0-9a-fA-F]{64}"), "a sha256 is 64 hex digits");
            for (Map.Entry<String, String> option : request.options().entrySet()) {
                Optional<String> problem = RuntimeOptions.problem(option.getKey(), option.getValue());
                require(problem.isEmpty(), "option " + option.getKey() + ": " + problem.orElse(""));
            }
        }
    }

    public static Optional<String> pathProblem(String path) {
        return path.length() <= PATH_LIMIT && PLAIN_PATH.matcher(path).matches()
                ? Optional.empty()
                : Optional.of("\"" + path + "\" is not an absolute path of letters, digits and . _ @ + -");
    }

    private static void requirePath(String path) throws IOException {
        Optional<String> problem = pathProblem(path);
        require(problem.isEmpty(), problem.orElse(""));
    }

    private static void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(otherwise);
        }
    }
}
