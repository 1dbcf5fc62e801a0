package dev.settle.queue;

import static dev.settle.queue.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.settle.cluster.Json;
import dev.settle.queue.model.Quantities;
import dev.settle.queue.model.Resources;
import dev.settle.queue.observe.PodRequests;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodRequestsTest {
    static final String VECTOR = "containers: [" + cpu("500m") + ", " + cpu("250m")
            + "], initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 200m}}}, " + cpu("1")
            + "], overhead: {cpu: 100m}";

    private static String cpu(String amount) {
        return "{resources: {requests: {cpu: " + amount + "}}}";
    }

    private static Resources total(String spec, String status) {
        return PodRequests.of(yaml(spec), yaml(status)).total();
    }

    @Test
    void anInitContainerRunsBesideTheSidecarsBeforeIt() {
        assertThat(total(VECTOR, "")).hasToString("1300m cpu");
    }

    @Test
    void aSidecarAfterAnInitContainerDoesNotRunBesideIt() {
        assertThat(total(
                        "containers: [" + cpu("100m") + "], initContainers: [" + cpu("1")
                                + ", {restartPolicy: Always, resources: {requests: {cpu: 200m}}}]",
                        ""))
                .hasToString("1 cpu");
    }

    @Test
    void podLevelRequestsReplaceOnlyWhatTheyMayName() {
        assertThat(total(VECTOR + ", resources: {requests: {cpu: 2}}", "")).hasToString("2100m cpu");
        assertThat(total(
                        "containers: [{resources: {requests: {memory: 1Gi, nvidia.com/gpu: 1}}}], resources: {requests: {cpu: 2, nvidia.com/gpu: 4}}",
                        ""))
                .hasToString("2 cpu, 1Gi memory, 1 nvidia.com/gpu");
    }

    @Test
    void aLimitStandsForAMissingRequest() {
        assertThat(total("containers: [{resources: {limits: {cpu: 4, nvidia.com/gpu: 2}, requests: {cpu: 1}}}]", ""))
                .hasToString("1 cpu, 2 nvidia.com/gpu");
    }

    @ParameterizedTest
    @CsvSource({"4, 1, 2, Deferred, 4", "1, 3, 2, Deferred, 3", "1, 1, 2, Deferred, 2", "64, 1, 2, Infeasible, 2"})
    void aResizeCountsTheLargestThatItMayHold(int spec, int actual, int allocated, String reason, int expected) {
        String status =
                "conditions: [{type: PodResizePending, reason: %s}], containerStatuses: [{name: a, resources: {requests: {cpu: %d}}, allocatedResources: {cpu: %d}}]";

        assertThat(total(
                        "containers: [{name: a, resources: {requests: {cpu: " + spec + "}}}]",
                        status.formatted(reason, actual, allocated)))
                .hasToString(expected + " cpu");
    }

    @ParameterizedTest
    @CsvSource({
        "cpu, 0.0001, 1",
        "cpu, 1.5, 1500",
        "cpu, 100u, 1",
        "memory, 1500m, 2",
        "memory, 1e3, 1000",
        "memory, 1.5Gi, 1610612736",
        "memory, 1E, 1000000000000000000",
        "memory, -1, 0",
        "memory, 99Ei, 9223372036854775807",
        "cpu, 1e999999999, 9223372036854775807"
    })
    void amountsAreRoundedUpAndNeverOverflow(String resource, String text, long expected) {
        assertThat(Quantities.parse(resource, text)).isEqualTo(expected);
    }

    @Test
    void whatIsNoAmountIsRefused() {
        assertThatThrownBy(() -> Quantities.parse("cpu", "lots")).hasMessage("\"lots\" is not an amount of cpu");
    }

    @Test
    void sumsAgreeWithArithmeticAndSurviveJson() {
        Random random = new Random(6);
        String[] names = {"cpu", "memory", "a.test/gpu", "pods"};
        for (int round = 0; round < 200; round++) {
            long[] sums = new long[names.length];
            Resources total = Resources.NONE;
            for (int part = random.nextInt(6); part > 0; part--) {
                int which = random.nextInt(names.length);
                long amount = random.nextLong(1L << random.nextInt(40));
                sums[which] += amount;
                total = random.nextBoolean()
                        ? total.plus(Resources.of(names[which], amount))
                        : Resources.of(names[which], amount).plus(total);
            }
            for (int i = 0; i < names.length; i++) {
                assertThat(total.get(names[i])).isEqualTo(sums[i]);
            }
            assertThat(Resources.parse(Json.parse(Json.text(total)))).isEqualTo(total);
        }
    }
}
