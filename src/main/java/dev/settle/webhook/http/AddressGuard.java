package dev.settle.webhook.http;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Keeps a Webhook from reaching what only settle's own machine can: cloud metadata, and in a cluster, its pod. */
public enum AddressGuard {
    /** For a command that someone runs, whose receiver may well be on the same machine. */
    LOCAL,
    /** For {@code serve} in a pod, which sends for everyone who may write a Webhook. */
    IN_CLUSTER;

    private static final Pattern IPV4 = Pattern.compile("((25[0-5]|2[0-4]\\d|1?\\d?\\d)(\\.|$)){4}(?<!\\.)");

    /** Metadata services outside the link-local ranges: AWS's two and Google's over IPv6, Alibaba's and Azure's. */
    private static final List<String> METADATA = List.of(
            "fd000ec2000000000000000000000254",
            "fd000ec2000000000000000000000023",
            "fd2000ce000000000000000000000254",
            "646464c8",
            "a83f8110");

    /** The IPv6 prefixes that stand for the IPv4 address after them: mapped, and NAT64. */
    private static final List<String> CARRIERS = List.of("00000000000000000000ffff", "0064ff9b0000000000000000");

    /** Why the address may not be called, as in "is link-local". */
    public Optional<String> refusal(InetAddress address) {
        String hex = HexFormat.of().formatHex(address.getAddress());
        if (CARRIERS.stream().anyMatch(hex::startsWith)) {
            return refusal(address(Arrays.copyOfRange(address.getAddress(), 12, 16)));
        } else if (address.isLinkLocalAddress() || METADATA.contains(hex)) {
            return Optional.of("the address is link-local or a cloud metadata service, which webhooks may not call");
        } else if (this == IN_CLUSTER && (address.isLoopbackAddress() || address.isAnyLocalAddress())) {
            return Optional.of("the address is loopback, which webhooks may not call from inside a cluster");
        }
        return Optional.empty();
    }

    /** What can be said of a URL's host without looking it up. */
    public Optional<String> refusal(String host) {
        if (host.equals("localhost")) {
            return refusal(InetAddress.getLoopbackAddress());
        }
        try {
            return host.contains(":") || IPV4.matcher(host).matches()
                    ? refusal(InetAddress.getByName(host))
                    : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.of("the address is not valid");
        }
    }

    private static InetAddress address(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
