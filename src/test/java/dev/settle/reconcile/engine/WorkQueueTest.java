package dev.settle.reconcile.engine;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private final AtomicLong nanos = new AtomicLong();
    private final WorkQueue<String> queue = new WorkQueue<>(nanos::get);

    @Test
    void aKeyWaitsOnceAndKeysComeInOrder() {
        queue.add("a", ZERO);
        queue.add("b", ZERO);
        queue.add("a", ZERO);
        assertThat(queue.depth()).isEqualTo(2);
        assertThat(queue.poll()).contains("a");
        assertThat(queue.poll()).contains("b");
        assertThat(queue.poll()).isEmpty();
    }

    @Test
    void eventsDuringAPassCauseExactlyOneMore() {
        queue.add("a", ZERO);
        queue.poll();
        queue.add("a", ZERO);
        queue.add("a", ZERO);
        assertThat(queue.poll()).isEmpty();

        queue.done("a", ZERO);
        assertThat(queue.poll()).contains("a");
        queue.done("a", ZERO);
        assertThat(queue.poll()).isEmpty();
    }

    @Test
    void workThatHasBegunComesBeforeNewcomers() {
        queue.addNewcomer("new");
        queue.add("begun", ZERO);
        queue.add("later", ofSeconds(1));
        assertThat(queue.depth()).isEqualTo(2);
        assertThat(queue.poll()).contains("begun");
        assertThat(queue.poll()).contains("new");
        assertThat(queue.poll()).isEmpty();
    }

    @Test
    void aNewcomerGetsATurnHoweverBusyTheOthersAre() {
        queue.addNewcomer("new");
        for (int turn = 1; turn < WorkQueue.NEWCOMERS_SHARE; turn++) {
            queue.add("busy", ZERO);
            assertThat(queue.poll()).contains("busy");
            queue.done("busy", ZERO);
        }
        queue.add("busy", ZERO);
        assertThat(queue.poll()).contains("new");
    }

    @Test
    void aNewcomerIsNeverGivenOutTwiceAtOnce() {
        queue.addNewcomer("a");
        queue.add("a", ZERO);
        assertThat(queue.poll()).contains("a");
        queue.addNewcomer("a");
        assertThat(queue.poll()).isEmpty();

        queue.done("a", ZERO);
        assertThat(queue.poll()).contains("a");
    }

    @Test
    void theEarliestTimerWins() {
        queue.add("a", ofSeconds(9));
        queue.add("a", ofSeconds(2));
        queue.add("a", ofSeconds(5));
        pass(1);
        assertThat(queue.depth()).isZero();
        pass(1);
        assertThat(queue.poll()).contains("a");
    }

    @Test
    void aKeyThatRestsHoldsUpNoOther() {
        queue.add("a", ZERO);
        queue.poll();
        queue.done("a", ofSeconds(1));
        queue.add("a", ZERO);
        queue.add("b", ZERO);
        assertThat(queue.poll()).contains("b");
        assertThat(queue.poll()).isEmpty();
        pass(1);
        assertThat(queue.poll()).contains("a");
    }

    @Test
    void aClosedQueueGivesNothing() throws InterruptedException {
        queue.add("a", ZERO);
        queue.close();
        assertThat(queue.take()).isEmpty();
    }

    private void pass(int seconds) {
        nanos.addAndGet(ofSeconds(seconds).toNanos());
    }
}
