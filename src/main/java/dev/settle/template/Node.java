package dev.settle.template;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** A piece of a template's body. Each declared variable has a slot of its own, and slot 0 is {@code $}. */
sealed interface Node {
    int offset();

    record Text(int offset, String text) implements Node {}

    /** Prints its value, unless it sets a variable. */
    record Action(int offset, Pipeline pipeline) implements Node {}

    /** {@code if}, or {@code with}, which also moves the dot. */
    record Branch(int offset, boolean movesDot, Pipeline test, List<Node> then, List<Node> otherwise) implements Node {}

    record Range(int offset, Pipeline over, List<Node> body, List<Node> otherwise) implements Node {}

    /** Leaves a loop, or goes on to its next turn. */
    record Jump(int offset, boolean breaks) implements Node {}

    /**
     * Each stage after the first is a call, which gets the value so far as its last argument.
     *
     * @param slots the variables that take the value
     * @param declares whether they are new
     */
    record Pipeline(List<Integer> slots, boolean declares, List<Term> stages) implements Term {}

    /** Something with a value. */
    sealed interface Term {}

    record Literal(JsonNode value) implements Term {}

    record Dot() implements Term {}

    record Variable(int slot) implements Term {}

    record Fields(Term of, List<Token> names) implements Term {}

    record Call(int offset, Functions.Function function, List<Term> arguments) implements Term {}
}
