package io.tablewatch.event;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A change on its way to a topic. Every field is fixed when the poll commits, so a redelivery is identical.
 *
 * @param sequence rises with each message of the watch
 */
public record Message(
        String eventId, long sequence, Origin origin, String topic, Change change, Snapshot snapshot, Part part) {

    /**
     * The poll that found the change.
     *
     * @param epoch random, and new with each new state of the watch
     */
    public record Origin(String watch, String table, List<Column> groupColumns, String epoch, Instant detectedAt) {}

    /** Whether the message belongs to a first load, a resend or a reset. */
    public enum Snapshot {
        NO,
        YES,
        LAST
    }

    /** Part {@code number} of {@code count}, from 1, of a group too large for one message. */
    public record Part(int number, int count) {
        public static final Part WHOLE = new Part(1, 1);
    }

    /** The message properties: strings, numbers and booleans. */
    public Map<String, Object> properties() {
        var properties = new LinkedHashMap<String, Object>();
        properties.put("_command", change.command().name());
        properties.put("_watch", origin.watch());
        properties.put("_table", origin.table());
        change.ident().filter(ident -> !ident.isNull()).ifPresent(ident -> properties.put("_ident", ident.text()));
        properties.put("_epoch", origin.epoch());
        properties.put("_sequence", sequence);
        properties.put("_eventId", eventId);
        properties.put("_detectedAt", origin.detectedAt().toString());
        if (snapshot != Snapshot.NO) {
            properties.put("_snapshot", true);
        }
        if (snapshot == Snapshot.LAST) {
            properties.put("_snapshotEnd", true);
        }
        if (part.count() > 1) {
            properties.put("_part", part.number());
            properties.put("_parts", part.count());
        }
        return properties;
    }
}
