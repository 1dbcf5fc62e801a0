package dev.settle.queue.model;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Amounts as the scheduler holds them: millicores for cpu, whole units for the rest, rounded up. */
public final class Quantities {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String PODS = "pods";

    private static final Pattern QUANTITY =
            Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d++)?");
    /** Valid, but far out of range, and it could take minutes to multiply out. */
    private static final Pattern EXTREME = Pattern.compile(".{64,}|.*[eE][-+]?\\d{3,}");

    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
    private static final int REMEMBERED = 10_000;
    private static final Map<String, Amount> PARSED = new ConcurrentHashMap<>();

    private record Amount(long millis, long whole) {}

    private Quantities() {}

    /** @throws IllegalArgumentException if the text is not a quantity */
    public static long parse(String resource, String text) {
        Amount amount = PARSED.get(text);
        if (amount == null) {
            if (!QUANTITY.matcher(text).matches()) {
                throw new IllegalArgumentException("\"" + text + "\" is not an amount of " + resource);
            }
            if (EXTREME.matcher(text).matches()) {
                return text.contains("-") ? 0 : Long.MAX_VALUE;
            }
            BigDecimal exact = Quantity.getAmountInBytes(new Quantity(text));
            amount = new Amount(roundUp(exact.movePointRight(3)), roundUp(exact));
            if (PARSED.size() < REMEMBERED) {
                PARSED.put(text, amount);
            }
        }
        return resource.equals(CPU) ? amount.millis() : amount.whole();
    }

    private static long roundUp(BigDecimal value) {
        return value.max(BigDecimal.ZERO)
                .min(LARGEST)
                .setScale(0, RoundingMode.CEILING)
                .longValue();
    }

    /** In cores, bytes or pieces. A whole number is a Long, which Jackson never prints with an exponent. */
    public static Number plain(String resource, long amount) {
        if (!resource.equals(CPU)) {
            return amount;
        }
        return amount % 1000 == 0
                ? Long.valueOf(amount / 1000)
                : BigDecimal.valueOf(amount, 3).stripTrailingZeros();
    }

    public static boolean isBytes(String resource) {
        return resource.equals(MEMORY) || resource.endsWith("storage") || resource.startsWith("hugepages-");
    }

    /** For people: {@code 1300m}, {@code 1.5Gi}. Bytes are rounded to two decimals. */
    public static String format(String resource, long amount) {
        if (resource.equals(CPU)) {
            return amount % 1000 == 0 ? Long.toString(amount / 1000) : amount + "m";
        } else if (!isBytes(resource) || amount == 0) {
            return Long.toString(amount);
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(amount)) / 10;
        BigDecimal scaled =
                BigDecimal.valueOf(amount).divide(BigDecimal.valueOf(1L << (10 * power)), 2, RoundingMode.HALF_UP);
        return scaled.stripTrailingZeros().toPlainString() + BINARY.get(power);
    }

    /** Such as {@code 4 nvidia.com/gpu}. */
    public static String describe(String resource, long amount) {
        return format(resource, amount) + " " + resource;
    }

    /** Sums stop at the largest amount instead of turning negative. */
    public static long add(long left, long right) {
        return left > Long.MAX_VALUE - right ? Long.MAX_VALUE : left + right;
    }

    static long multiply(long amount, long count) {
        return count > 0 && amount > Long.MAX_VALUE / count ? Long.MAX_VALUE : amount * count;
    }
}
