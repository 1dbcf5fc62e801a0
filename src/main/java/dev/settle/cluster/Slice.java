package dev.settle.cluster;

/**
 * The objects of a cache that have one value in one index.
 *
 * @param index one of the three below, or a JSON pointer
 */
public record Slice(String index, String value) {
    static final String EVERY = "every";
    static final String NAME = "name";
    static final String OWNER = "owner";

    public static final Slice ALL = new Slice(EVERY, "");
    /** No object: only whether the cache can be read. */
    public static final Slice NONE = new Slice(NAME, "");

    public static Slice named(Ref ref) {
        return new Slice(NAME, key(ref));
    }

    public static Slice ownedBy(KubeObject owner) {
        return new Slice(OWNER, owner.uid());
    }

    /** A space sorts before every character of a name, so keys sort by namespace first. */
    static String key(Ref ref) {
        return ref.namespace() + " " + ref.name();
    }

    static Slice of(String index, KubeObject object) {
        return switch (index) {
            case EVERY -> ALL;
            case NAME -> named(object.ref());
            case OWNER ->
                new Slice(OWNER, object.owner().map(KubeObject.Owner::uid).orElse("nobody"));
            default -> new Slice(index, object.text(index));
        };
    }
}
