package io.tablewatch.state;

import io.tablewatch.event.Message;
import java.util.List;

/**
 * Messages of one watch that are sent in one transaction, and the same each time.
 *
 * @param position its place in the outbox
 * @param token random; lets a broker recognise a batch that it has already taken
 */
public record Batch(long position, String token, Message.Origin origin, List<Message> messages) {}
