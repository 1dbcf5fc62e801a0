package dev.settle.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StoreTest {
    private final List<KubeObject> touched = new ArrayList<>();
    private final Store store = new Store(touched::add, (version, gone) -> {});

    @BeforeEach
    void list() {
        store.listed(List.of(), 1);
    }

    @Test
    void aLateWatchDoesNotUndoOurWrite() {
        store.wrote(pod("a", 5));
        store.watched(Watch.Type.ADDED, pod("a", 3));
        assertThat(versions()).containsExactly("5");
    }

    @Test
    void aLateReplyDoesNotBringBackWhatTheWatchSawGo() {
        store.watched(Watch.Type.ADDED, pod("a", 3));
        store.watched(Watch.Type.DELETED, pod("a", 4));
        store.wrote(pod("a", 3));
        assertThat(versions()).isEmpty();
    }

    @Test
    void whatWeDeletedStaysAwayButANewObjectOfItsNameComes() {
        store.wrote(pod("a", 3));
        store.left(pod("a", 3), Long.MAX_VALUE);
        store.watched(Watch.Type.ADDED, pod("a", 3));
        store.listed(List.of(pod("a", 4)), 4);
        assertThat(versions()).isEmpty();

        store.wrote(pod("b", 7));
        store.watched(Watch.Type.DELETED, pod("a", 6));
        assertThat(versions()).containsExactly("7");
    }

    @Test
    void aNewListDropsWhatIsGoneAndKeepsWhatWeWroteSince() {
        store.watched(Watch.Type.ADDED, pod("a", 2).withMetadata("name", "gone"));
        store.wrote(pod("b", 9));
        touched.clear();
        store.listed(List.of(), 8);
        assertThat(versions()).containsExactly("9");
        assertThat(touched).map(KubeObject::name).containsExactly("gone");
    }

    @Test
    void anEtcdRestoreTakesAwayOnlyWhatTheBackupLacks() {
        List<String> departed = new ArrayList<>();
        Store restored =
                new Store(object -> {}, (version, gone) -> departed.addAll(gone ? List.of(version.uid()) : List.of()));
        restored.listed(List.of(pod("old", 90), pod("new", 91).withMetadata("name", "later")), 91);

        restored.listed(List.of(pod("old", 40)), 50);

        assertThat(departed).containsExactly("new");
    }

    @Test
    void afterAnEtcdRestoreTheOlderListIsTheTruth() {
        store.watched(Watch.Type.ADDED, pod("a", 90));
        store.listed(List.of(pod("a", 7)), 8);
        assertThat(versions()).containsExactly("7");
    }

    @Test
    void inAnyInterleavingItNeverGoesBackAndItsIndexAgrees() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Store mixed = new Store(object -> {}, (version, gone) -> {});
            mixed.listed(List.of(), 1);
            long newest = 0;
            for (int watched = 2; watched < 20; ) {
                int version = random.nextBoolean() ? watched++ : 2 + random.nextInt(18);
                if (version == watched - 1) {
                    mixed.watched(Watch.Type.MODIFIED, pod("a", version));
                } else {
                    mixed.wrote(pod("a", version));
                }
                newest = Math.max(newest, version);
                assertThat(mixed.read(new Slice("/spec/nodeName", "node-" + newest % 2)))
                        .map(Store::version)
                        .containsExactly(newest);
                assertThat(mixed.read(new Slice("/spec/nodeName", "node-" + (newest + 1) % 2)))
                        .isEmpty();
            }
        }
    }

    private List<String> versions() {
        return store.read(Slice.ALL).stream().map(KubeObject::resourceVersion).toList();
    }

    private static KubeObject pod(String uid, int version) {
        return KubeObject.of(Kind.POD.ref("ns", "pod"), "spec", Json.object("nodeName", "node-" + version % 2))
                .withMetadata("uid", uid)
                .withMetadata("resourceVersion", String.valueOf(version));
    }
}
