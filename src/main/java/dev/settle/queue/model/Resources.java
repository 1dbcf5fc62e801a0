package dev.settle.queue.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.settle.cluster.Json;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Amounts of named resources, none of them negative. In a limit, a name that is absent differs from a zero. */
public final class Resources {
    public static final Resources NONE = new Resources(new String[0], new long[0]);
    /** What each pod takes beside its requests. */
    public static final Resources SLOT = of(Quantities.PODS, 1);

    private static final Comparator<String> USUAL_FIRST =
            Comparator.comparing(name -> !name.equals(Quantities.CPU) && !name.equals(Quantities.MEMORY));

    private final String[] names;
    private final long[] amounts;

    /** @param names sorted */
    private Resources(String[] names, long[] amounts) {
        this.names = names;
        this.amounts = amounts;
    }

    public static Resources of(String name, long amount) {
        return new Resources(new String[] {name}, new long[] {amount});
    }

    /**
     * From an object of quantities, such as a container's requests.
     *
     * @throws IllegalArgumentException if a value is not a quantity
     */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Resources parse(JsonNode quantities) {
        if (!quantities.isObject() || quantities.isEmpty()) {
            return NONE;
        }
        String[] names = new String[quantities.size()];
        int count = 0;
        for (Map.Entry<String, JsonNode> field : quantities.properties()) {
            names[count++] = field.getKey();
        }
        Arrays.sort(names);
        return withAmounts(
                names, name -> Quantities.parse(name, quantities.path(name).asText()));
    }

    private static Resources withAmounts(String[] names, ToLongFunction<String> amountOf) {
        long[] amounts = new long[names.length];
        for (int i = 0; i < names.length; i++) {
            amounts[i] = Math.max(0, amountOf.applyAsLong(names[i]));
        }
        return new Resources(names, amounts);
    }

    /** With cpu and memory first. */
    public List<String> names() {
        return Arrays.stream(names).sorted(USUAL_FIRST).toList();
    }

    public boolean has(String name) {
        return Arrays.binarySearch(names, name) >= 0;
    }

    /** Zero if it is absent. */
    public long get(String name) {
        int index = Arrays.binarySearch(names, name);
        return index < 0 ? 0 : amounts[index];
    }

    public boolean isZero() {
        for (long amount : amounts) {
            if (amount != 0) {
                return false;
            }
        }
        return true;
    }

    public Resources plus(Resources other) {
        return merge(other, Quantities::add);
    }

    public Resources max(Resources other) {
        return merge(other, Math::max);
    }

    /** The tighter of two limits. */
    public Resources min(Resources other) {
        return merge(other, Math::min);
    }

    /** These amounts, but the other's wherever it names one. */
    public Resources overriddenBy(Resources other) {
        return merge(other, (mine, theirs) -> theirs);
    }

    /** What is left of each of these resources. */
    public Resources minus(Resources other) {
        return map(name -> get(name) - other.get(name));
    }

    public Resources times(long count) {
        return map(name -> Quantities.multiply(get(name), count));
    }

    /** The same names with other amounts. A negative one becomes zero. */
    public Resources map(ToLongFunction<String> amountOf) {
        return withAmounts(names, amountOf);
    }

    public Resources only(Predicate<String> kept) {
        return withAmounts(Arrays.stream(names).filter(kept).toArray(String[]::new), this::get);
    }

    /** A name that only one side has keeps its amount. */
    private Resources merge(Resources other, LongBinaryOperator both) {
        if (other.names.length == 0 || names.length == 0) {
            return names.length == 0 ? other : this;
        } else if (Arrays.equals(names, other.names)) {
            long[] merged = new long[names.length];
            for (int i = 0; i < merged.length; i++) {
                merged[i] = both.applyAsLong(amounts[i], other.amounts[i]);
            }
            return new Resources(names, merged);
        }
        String[] allNames = new String[names.length + other.names.length];
        long[] allAmounts = new long[allNames.length];
        int mine = 0;
        int theirs = 0;
        int count = 0;
        for (; mine < names.length || theirs < other.names.length; count++) {
            int order = mine == names.length
                    ? 1
                    : theirs == other.names.length ? -1 : names[mine].compareTo(other.names[theirs]);
            allNames[count] = order <= 0 ? names[mine] : other.names[theirs];
            if (order == 0) {
                allAmounts[count] = both.applyAsLong(amounts[mine++], other.amounts[theirs++]);
            } else {
                allAmounts[count] = order < 0 ? amounts[mine++] : other.amounts[theirs++];
            }
        }
        return new Resources(Arrays.copyOf(allNames, count), Arrays.copyOf(allAmounts, count));
    }

    /** Plain numbers of cores, bytes or pieces, which {@link #parse} reads back. */
    @JsonValue
    public ObjectNode json() {
        ObjectNode json = Json.object();
        for (int i = 0; i < names.length; i++) {
            Number plain = Quantities.plain(names[i], amounts[i]);
            json.set(
                    names[i],
                    plain instanceof BigDecimal fraction
                            ? json.numberNode(fraction)
                            : json.numberNode(plain.longValue()));
        }
        return json;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resources that
                && Arrays.equals(amounts, that.amounts)
                && Arrays.equals(names, that.names);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(names) + Arrays.hashCode(amounts);
    }

    /** Such as {@code 2 cpu, 4Gi memory}, without the zeros. */
    @Override
    public String toString() {
        return names().stream()
                .filter(name -> get(name) > 0)
                .map(name -> Quantities.describe(name, get(name)))
                .collect(Collectors.joining(", "));
    }
}
