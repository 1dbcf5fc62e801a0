package dev.settle.shim.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ConfigTextTest {
    private static final List<String> ORIGINALS = List.of(
            "",
            "\n",
            "version = 2",
            "version = 2\n",
            "version = 2\r\n",
            "a = 1\n\n\n",
            "# é\n[t]\nb = [\n [1],\n]\n# end");

    @Test
    void blocksOfEitherInstallerComeOutInAnyOrderAndLeaveEveryOtherByte() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            String original = ORIGINALS.get(random.nextInt(ORIGINALS.size()));
            String text = original;
            for (int i = random.nextInt(4); i >= 0; i--) {
                boolean options = random.nextBoolean();
                text += random.nextBoolean()
                        ? AdoptionTest.theirBlock("RCM", "r" + i, options ? "A = 1\nB = 2" : "")
                        : ConfigText.block(
                                "r" + i,
                                RuntimeTable.PLUGIN_V2,
                                "r" + i,
                                "/bin/r",
                                options ? Map.of("A", "1") : Map.of());
            }
            List<RuntimeTable> left =
                    new ArrayList<>(ConfigDocument.parse("", text).runtimes());
            Collections.shuffle(left, random);
            while (!left.isEmpty()) {
                text = ConfigText.without(text, left.remove(0));
                assertThat(ConfigDocument.parse("", text).runtimes()).containsExactlyInAnyOrderElementsOf(left);
            }
            assertThat(text).isEqualTo(original);
        }
    }

    @Test
    void whatWasAddedAfterABlockKeepsALineOfItsOwn() {
        String block = ConfigText.block("r", "cri", "r", "/bin/r", Map.of());

        String rest =
                ConfigText.without("a = 1" + block + "[later]\n", new RuntimeTable("cri", "r", "/bin/r", Map.of()));

        assertThat(rest).isEqualTo("a = 1\n[later]\n");
    }
}
