package io.tablewatch.state;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Committed batches in the order of their commits. A batch waits, is sent, and then may await a follow-up. */
public final class Outbox {
    private final Db db;
    private final String ofOurWatches;

    Outbox(Db db, List<Integer> watches) {
        this.db = db;
        this.ofOurWatches = watches.stream().map(String::valueOf).collect(joining(",", "outbox.watch IN (", ")"));
    }

    /** The oldest batch that the broker has not acknowledged. It stays the oldest until it is marked or removed. */
    public Optional<Batch> nextToSend() {
        return next(false, 0);
    }

    /** The oldest batch after this position that was sent and awaits its follow-up. */
    public Optional<Batch> nextSent(long after) {
        return next(true, after);
    }

    public void markSent(Batch batch) {
        db.write(handle -> handle.execute("UPDATE outbox SET sent = TRUE WHERE position = ?", batch.position()));
    }

    public void remove(Batch batch) {
        db.write(handle -> {
            handle.execute(
                    "DELETE FROM batch WHERE id = (SELECT batch FROM outbox WHERE position = ?)", batch.position());
            handle.execute("DELETE FROM outbox WHERE position = ?", batch.position());
        });
    }

    /** The stored size of all that is not done. */
    public long bytes() {
        return db.read(handle -> handle.createQuery("SELECT coalesce(sum(bytes), 0) FROM outbox WHERE " + ofOurWatches)
                .mapTo(long.class)
                .one());
    }

    private Optional<Batch> next(boolean sent, long after) {
        return db.read(handle -> handle.select(
                                "SELECT position, (SELECT body FROM batch WHERE id = outbox.batch) FROM outbox"
                                        + " WHERE sent = ? AND position > ? AND " + ofOurWatches
                                        + " ORDER BY position LIMIT 1",
                                sent,
                                after)
                        .map((row, context) -> Map.entry(row.getLong(1), row.getBytes(2)))
                        .findOne())
                .map(found -> BatchCodec.read(found.getKey(), found.getValue()));
    }
}
