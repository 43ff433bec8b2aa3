package io.tablewatch.state;

import io.tablewatch.config.Failure;
import io.tablewatch.event.Change;
import io.tablewatch.event.Message;
import io.tablewatch.event.Packer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jdbi.v3.core.Handle;

/**
 * The result of one poll: its new groups and its messages take effect together, or not at all.
 *
 * <p>A large one is written in bounded chunks, so that it needs little memory and holds up nobody. They carry the next
 * generation, which hides them. {@link #finish} then advances the generation in one small transaction: from there on
 * the poll is decided, and {@link WatchStore#recover} completes it after a crash. If {@code finish} is not reached or
 * fails, call {@code recover} before the next commit. Not thread-safe.
 */
public final class Commit {
    private static final int CHUNK_BYTES = 2 << 20;

    private record Position(long generation, long sequence) {}

    private final Db db;
    private final WatchStore watch;
    private final SnapshotTable groups;
    private final boolean snapshotWasEmpty;
    private final Topics.Claim topics;
    private final long generation;

    private final Packer edits = new Packer();
    private final List<BatchCodec.Writer> batches = new ArrayList<>();
    private long batchBytes;
    private long sequence;
    private long messages;

    Commit(Db db, WatchStore watch, SnapshotTable groups, boolean snapshotWasEmpty, OptionalInt maxTopics) {
        this.db = db;
        this.watch = watch;
        this.groups = groups;
        this.snapshotWasEmpty = snapshotWasEmpty;
        this.topics = new Topics(db).claim(maxTopics);
        Position position =
                db.read(handle -> handle.select("SELECT generation, sequence FROM watch WHERE id = ?", watch.id())
                        .map((row, context) -> new Position(row.getLong(1), row.getLong(2)))
                        .one());
        generation = position.generation() + 1;
        sequence = position.sequence();
    }

    public void put(StoredGroup group) {
        SnapshotTable.put(group, edits);
        writeChunkIfFull();
    }

    public void remove(int slot) {
        SnapshotTable.remove(slot, edits);
        writeChunkIfFull();
    }

    /**
     * Adds a message, with the watch's next sequence number and a new event id.
     *
     * @throws Failure if its topic is one too many
     */
    public void send(Message.Origin origin, String topic, Change change, Message.Snapshot snapshot, Message.Part part) {
        topics.add(topic);
        sequence++;
        messages++;
        if (batches.isEmpty() || !batches.get(batches.size() - 1).accepts(origin)) {
            batches.add(new BatchCodec.Writer(origin, sequence));
        }
        batchBytes += batches.get(batches.size() - 1).add(topic, change, snapshot, part);
        writeChunkIfFull();
    }

    /** Makes it all take effect, and ends the requests that it answers. Returns the number of messages. */
    public long finish(WatchState state, List<WatchStore.Ticket> done) {
        db.write(handle -> {
            int advanced = handle.execute(
                    "UPDATE watch SET generation = ?, sequence = ?, state = ? WHERE id = ? AND generation = ?",
                    generation,
                    sequence,
                    Json.write(state),
                    watch.id(),
                    generation - 1);
            if (advanced == 0) {
                throw Failure.operation(
                        "Another process has polled this watch meanwhile.", "Run one tablewatch per state.");
            }
            groups.apply(handle, edits.toByteArray());
            writeBatches(handle, batches);
            handle.execute(
                    "INSERT INTO outbox (batch, watch, bytes) SELECT id, watch, length(body) FROM batch"
                            + " WHERE watch = ? AND generation = ? ORDER BY id",
                    watch.id(),
                    generation);
            topics.record(handle);
            done.forEach(ticket -> handle.execute("DELETE FROM request WHERE id = ?", ticket.id()));
        });
        watch.applyPending();
        return messages;
    }

    private void writeChunkIfFull() {
        if (edits.size() + batchBytes < CHUNK_BYTES) {
            return;
        }
        db.write(handle -> {
            if (snapshotWasEmpty) {
                // Nothing is overwritten, and recovery empties a snapshot whose state has no rows.
                groups.apply(handle, edits.toByteArray());
            } else {
                handle.execute(
                        "INSERT INTO pending (watch, generation, edits) VALUES (?, ?, ?)",
                        watch.id(),
                        generation,
                        edits.toByteArray());
            }
            writeBatches(handle, batches);
        });
        edits.clear();
        batches.clear();
        batchBytes = 0;
    }

    private void writeBatches(Handle handle, List<BatchCodec.Writer> full) {
        for (BatchCodec.Writer batch : full) {
            handle.execute(
                    "INSERT INTO batch (watch, generation, body) VALUES (?, ?, ?)",
                    watch.id(),
                    generation,
                    batch.toByteArray());
        }
    }
}
