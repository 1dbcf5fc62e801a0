package dev.settle.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.settle.cluster.Kind;
import dev.settle.cluster.KubeObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class GroupsTest {
    private static final List<Integer> DIVISORS = List.of(2, 3, 5);

    private final List<KubeObject> read = new ArrayList<>();

    private final Grouping<Integer, KubeObject> byDivisor = new Grouping<>() {
        @Override
        public KubeObject read(KubeObject object) {
            read.add(object);
            return object;
        }

        @Override
        public Collection<Integer> groupsOf(KubeObject object) {
            return DIVISORS.stream().filter(divisor -> divides(divisor, object)).toList();
        }
    };

    @Test
    void afterAnyChangesTheGroupsAreThoseOfAFreshSortAndOnlyWhatChangedWasRead() {
        Random random = new Random(7);
        Map<String, KubeObject> cache = new TreeMap<>();
        Groups<Integer, KubeObject> groups = new Groups<>(byDivisor);
        List<KubeObject> before = List.of();
        for (int round = 0; round < 500; round++) {
            for (int changes = random.nextInt(8); changes > 0; changes--) {
                String namespace = List.of("a", "a-b", "b").get(random.nextInt(3));
                String name = "pod-" + random.nextInt(12);
                KubeObject pod = KubeObject.of(Kind.POD.ref(namespace, name), "number", random.nextInt(30));
                cache.compute(namespace + " " + name, (key, old) -> random.nextInt(3) == 0 ? null : pod);
            }
            List<KubeObject> now = List.copyOf(cache.values());
            read.clear();

            groups.update(now);

            List<KubeObject> known = before;
            assertThat(read)
                    .isEqualTo(now.stream().filter(pod -> !known.contains(pod)).toList());
            for (int divisor : DIVISORS) {
                assertThat(groups.of(divisor))
                        .isEqualTo(now.stream()
                                .filter(pod -> divides(divisor, pod))
                                .toList());
            }
            before = now;
        }
    }

    private static boolean divides(int divisor, KubeObject object) {
        return object.at("/number").asInt() % divisor == 0;
    }
}
