package dev.settle.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TailTest {
    @Test
    void keepsTheEndOfWhatWasAppended() {
        Tail tail = new Tail(6);
        IntStream.range(0, 100).forEach(i -> tail.append(i + "\n"));

        assertThat(tail.text()).isEqualTo("98\n99");
    }

    @Test
    void neverStartsInTheMiddleOfACharacter() {
        assertThat(new Tail(3).append("😀😀").text()).isEqualTo("😀");
    }
}
