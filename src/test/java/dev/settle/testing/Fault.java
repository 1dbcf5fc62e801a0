package dev.settle.testing;

/** What goes wrong between settle and the API server during a scenario. */
public enum Fault {
    NONE,
    /** The process dies after each write in turn, before it hears the reply, and the command is run again. */
    CRASH,
    /** Each write is made, but its first reply is lost. */
    LOST_REPLY,
    /** Watches run late, each resource by a different amount. */
    STALE_CACHE,
    /** Of events that come close together, only each object's last arrives. */
    MERGED_EVENTS,
    /** Every watch expires in place of delivering its second event. */
    EXPIRED_WATCH,
    /** The first try of each write that can conflict gets 409. */
    CONFLICT,
    /** The first try of each write gets 429. */
    THROTTLED,
    /** The first try of each write gets 500. */
    SERVER_ERROR
}
