package dev.settle.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class NeighbourTest {
    private static final List<String> VALUES = List.of(
            "{}",
            "[]",
            "null",
            "''",
            "'1'",
            "1",
            "1.0",
            "12345678901",
            "true",
            "[1]",
            "[1,2]",
            "[2]",
            "{'a':1}",
            "{'b':1}",
            "{'a':1,'b':1}",
            "{'a':null}",
            "{'a':[{}]}",
            "{'a':[[]]}");

    private static JsonNode read(String text, JsonNode neighbour) throws IOException {
        try (JsonParser in =
                Json.parser(new ByteArrayInputStream(text.replace('\'', '"').getBytes(StandardCharsets.UTF_8)))) {
            in.nextToken();
            return Fields.ALL.read(in, neighbour);
        }
    }

    @Test
    void aNeighbourNeverChangesWhatIsRead() throws IOException {
        for (String before : VALUES) {
            for (String text : VALUES) {
                assertThat(read(text, read(before, Json.object())))
                        .as(text + " after " + before)
                        .isEqualTo(Json.parse(text.replace('\'', '"')));
            }
        }
    }

    @Test
    void equalPartsAreKeptOnce() throws IOException {
        JsonNode first = read("{'name':'a','spec':[{'cpu':'1','count':300}]}", Json.object());

        assertThat(read("{'name':'b','spec':[{'cpu':'1','count':300}]}", first).path("spec"))
                .isSameAs(first.path("spec"));
    }
}
