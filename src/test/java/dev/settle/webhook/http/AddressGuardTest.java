package dev.settle.webhook.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.Inet6Address;
import java.net.UnknownHostException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guard is a pure function: nothing here looks a name up or connects. */
class AddressGuardTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            169.254.169.254,        link-local, link-local
            169.254.0.1,            link-local, link-local
            fe80::1,                link-local, link-local
            ::ffff:169.254.169.254, link-local, link-local
            64:ff9b::a9fe:a9fe,     link-local, link-local
            fd00:ec2::254,          metadata,   metadata
            100.100.100.200,        metadata,   metadata
            168.63.129.16,          metadata,   metadata
            127.0.0.1,              allowed,    loopback
            127.8.9.10,             allowed,    loopback
            localhost,              allowed,    loopback
            ::1,                    allowed,    loopback
            0.0.0.0,                allowed,    loopback
            ::,                     allowed,    loopback
            10.96.0.10,             allowed,    allowed
            169.253.255.255,        allowed,    allowed
            2001:db8::1,            allowed,    allowed
            64:ff9b::c000:201,      allowed,    allowed
            hooks.example,          allowed,    allowed
            """)
    void judgesAnAddress(String host, String locally, String inCluster) {
        assertThat(AddressGuard.LOCAL.refusal(host).orElse("allowed")).containsIgnoringCase(locally);
        assertThat(AddressGuard.IN_CLUSTER.refusal(host).orElse("allowed")).containsIgnoringCase(inCluster);
    }

    @Test
    void seesThroughAMappedAddressThatAResolverGives() throws UnknownHostException {
        Inet6Address mapped =
                Inet6Address.getByAddress("a.example", HexFormat.of().parseHex("00000000000000000000ffffa9fea9fe"), 0);
        assertThat(AddressGuard.LOCAL.refusal(mapped)).isPresent();
    }
}
