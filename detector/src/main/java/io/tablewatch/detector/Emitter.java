package io.tablewatch.detector;

import io.tablewatch.config.Failure;
import io.tablewatch.config.Settings;
import io.tablewatch.event.Change;
import io.tablewatch.event.Message;
import io.tablewatch.event.Routing;
import io.tablewatch.event.RowChange;
import io.tablewatch.event.xml.XmlWriter;
import io.tablewatch.state.Commit;
import io.tablewatch.state.WatchState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** Routes the changes of one commit, cuts them to size, and marks those of a snapshot. Not thread-safe. */
final class Emitter {
    private record Outgoing(String topic, Change change, Message.Part part) {}

    private final Commit commit;
    private final Routing routing;
    private final Message.Origin origin;
    private final boolean snapshot;
    private final long maxSize;
    private final boolean maySplit;
    private final int markupPerRow;
    /** Per destination, the latest message of a snapshot: it waits to learn whether it is the last. */
    private final Map<String, Outgoing> latest = new LinkedHashMap<>();

    Emitter(Commit commit, Routing routing, Settings settings, WatchState state, Instant now, boolean snapshot) {
        WatchState.Shape shape = state.shape();
        this.commit = commit;
        this.routing = routing;
        this.origin = new Message.Origin(settings.name(), shape.table(), shape.groupColumns(), state.epoch(), now);
        this.snapshot = snapshot;
        this.maxSize = settings.get(DetectorKeys.MAX_MESSAGE_SIZE);
        this.maySplit = settings.get(DetectorKeys.SPLIT_GROUPS);
        this.markupPerRow = XmlWriter.markupPerRow(shape.columns());
    }

    void emit(Change change) {
        for (Routing.Delivery delivery : routing.route(origin.table(), change)) {
            List<List<RowChange>> parts = cut(delivery.change().rows());
            for (int i = 0; i < parts.size(); i++) {
                var message = new Outgoing(
                        delivery.topic(),
                        delivery.change().withRows(parts.get(i)),
                        new Message.Part(i + 1, parts.size()));
                if (!snapshot) {
                    send(message, Message.Snapshot.NO);
                } else {
                    Outgoing previous = latest.put(delivery.destination(), message);
                    if (previous != null) {
                        send(previous, Message.Snapshot.YES);
                    }
                }
            }
        }
    }

    /** To be called after the last change. */
    void end() {
        latest.values().forEach(message -> send(message, Message.Snapshot.LAST));
    }

    private void send(Outgoing message, Message.Snapshot mark) {
        commit.send(origin, message.topic(), message.change(), mark, message.part());
    }

    private List<List<RowChange>> cut(List<RowChange> rows) {
        var parts = new ArrayList<List<RowChange>>(1);
        int start = 0;
        long size = 0;
        for (int i = 0; i < rows.size(); i++) {
            long rowSize = sizeOf(rows.get(i));
            if (size + rowSize > maxSize) {
                if (rowSize > maxSize || !maySplit) {
                    throw tooLarge(rowSize > maxSize, rows.size());
                }
                parts.add(rows.subList(start, i));
                start = i;
                size = 0;
            }
            size += rowSize;
        }
        parts.add(rows.subList(start, rows.size()));
        return parts;
    }

    private long sizeOf(RowChange change) {
        long old = change instanceof RowChange.Updated updated
                ? markupPerRow + updated.old().packedSize()
                : 0;
        return old
                + markupPerRow
                + change.after().or(change::before).orElseThrow().packedSize();
    }

    private Failure tooLarge(boolean oneRow, int rows) {
        String limit = DetectorKeys.MAX_MESSAGE_SIZE + " (" + FileUtils.byteCountToDisplaySize(maxSize) + ")";
        return oneRow
                ? Failure.configuration(
                        "One row is larger than " + limit + ", so nothing was sent.", "Raise that limit.")
                : Failure.configuration(
                        "A group of " + rows + " rows is larger than " + limit + ", so nothing was sent.",
                        "Set " + DetectorKeys.SPLIT_GROUPS
                                + "=true to send it in numbered parts, or choose smaller groups with "
                                + DetectorKeys.GROUP_COLUMNS + ".");
    }
}
