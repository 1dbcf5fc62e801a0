package dev.settle.shim.agent;

import dev.settle.host.Agent;
import dev.settle.host.Host;
import dev.settle.host.HostLock;
import java.io.IOException;

/** Installs a shim on one node, or removes it. */
public final class ShimAgent implements Agent<ShimRequest> {
    public static final String NAME = "shim";

    private final Cri cri;

    public ShimAgent() {
        this(CriSocket::status);
    }

    ShimAgent(Cri cri) {
        this.cri = cri;
    }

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
        RequestCheck.require(request);
        return HostLock.holding(host, () -> {
            Transaction transaction = new Transaction(host, cri);
            transaction.finishInterrupted(request);
            return switch (request.operation()) {
                case INSTALL -> new Install(request, host, cri, transaction).run();
                case UNINSTALL -> new Uninstall(request, host, cri, transaction).run();
            };
        });
    }
}
