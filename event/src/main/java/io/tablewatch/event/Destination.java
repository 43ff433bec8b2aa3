package io.tablewatch.event;

/**
 * Where a message goes.
 *
 * @param name the node's or the router's; empty for a watch's own topic
 * @param address the topic or queue; empty for an audit table
 * @param subscribed the address, perhaps with a wildcard, of the node's subscription; empty for all but nodes
 */
public record Destination(Kind kind, String name, String address, String subscribed) {
    public enum Kind {
        TOPIC,
        NODE_TOPIC,
        NODE_QUEUE,
        /** A topic that takes SymmetricDS's {@code <batch>} format. */
        BATCH_XML,
        AUDIT
    }

    public static Destination topic(String address) {
        return new Destination(Kind.TOPIC, "", address, "");
    }

    public boolean isNode() {
        return kind == Kind.NODE_TOPIC || kind == Kind.NODE_QUEUE;
    }
}
