package io.tablewatch.publisher;

/** Where the outbox is drained to. Called by one thread. After a {@link Failure}, the next call tries afresh. */
public interface Sink extends AutoCloseable {
    /** Gets ready to send, unless it is. */
    void open();

    /**
     * Returns once the messages are safe at their destination.
     *
     * @param token the same when a batch is sent again after a failure or a crash
     */
    void send(String token, Iterable<Envelope> messages);

    /** Removes a topic unless a subscriber still has messages of it to read. Returns whether it is gone. */
    boolean erase(String topic);

    @Override
    void close();
}
