package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * What a function is called with.
 *
 * @param root the data that the template was given
 */
record Arguments(List<JsonNode> all, JsonNode root, Budget budget) {
    JsonNode get(int index) {
        return all.get(index);
    }

    List<JsonNode> rest() {
        return all.subList(1, all.size());
    }

    String string(int index) {
        return expect(index, get(index).isTextual(), "a string").textValue();
    }

    long integer(int index) {
        return expect(index, get(index).isIntegralNumber(), "a whole number").longValue();
    }

    private JsonNode expect(int index, boolean fits, String wanted) {
        if (!fits) {
            throw new Fault("argument " + (index + 1) + " must be " + wanted + ", not " + Values.kind(get(index)));
        }
        return get(index);
    }
}
