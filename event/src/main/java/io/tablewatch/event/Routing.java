package io.tablewatch.event;

import java.util.List;

/** Decides where the changes of one watch go. Writes nothing, and is called by one poll at a time. */
@FunctionalInterface
public interface Routing {
    List<Delivery> route(String table, Change change);

    /**
     * @param destination what one consumer follows as a whole: all the topics of a template are one destination, and
     *     a snapshot ends once on each
     */
    record Delivery(String destination, String topic, Change change) {}
}
