package dev.settle.shim.agent;

import dev.settle.host.Agent;
import dev.settle.host.Host;
import java.io.IOException;

/** Installs a shim on one node, or removes it. */
public final class ShimAgent implements Agent<ShimRequest> {
    public static final String NAME = "shim";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Class<ShimRequest> requestType() {
        return ShimRequest.class;
    }

    @Override
    public String run(ShimRequest request, Host host) throws IOException {
        throw new IOException("this build cannot change a node");
    }
}
