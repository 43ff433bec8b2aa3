package io.tablewatch.state;

import io.tablewatch.event.Packer;
import io.tablewatch.event.Row;
import io.tablewatch.event.Unpacker;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The groups of one watch in the table {@code snapshot}. Plain JDBC, because these loops run once per group. */
final class SnapshotTable {
    private static final int MAX_READ_BYTES = 4 << 20;

    private final long firstId;
    private final long lastId;

    SnapshotTable(int watch) {
        firstId = (long) watch << Integer.SIZE;
        lastId = firstId + Integer.MAX_VALUE;
    }

    /** Packs an edit for {@link #apply}. */
    static void put(StoredGroup group, Packer edits) {
        edits.number(group.slot())
                .number(group.count())
                .number(group.digest().high())
                .number(group.digest().low())
                .row(group.key())
                .block(group.packedRows())
                .block(group.notes());
    }

    static void remove(int slot, Packer edits) {
        edits.number(slot).number(0);
    }

    /** No slot may occur twice. */
    void apply(Handle handle, byte[] packedEdits) throws SQLException {
        Connection connection = handle.getConnection();
        try (var put = connection.prepareStatement("""
                        INSERT INTO snapshot (id, row_count, digest_high, digest_low, group_key, content, notes)
                        VALUES (?, ?, ?, ?, ?, ?, ?)
                        ON CONFLICT (id) DO UPDATE SET row_count = excluded.row_count, content = excluded.content,
                            digest_high = excluded.digest_high, digest_low = excluded.digest_low,
                            notes = excluded.notes""");
                var remove = connection.prepareStatement("DELETE FROM snapshot WHERE id = ?")) {
            for (var edits = new Unpacker(packedEdits); edits.hasMore(); ) {
                long id = firstId + edits.number();
                int count = edits.smallNumber();
                if (count == 0) {
                    remove.setLong(1, id);
                    remove.addBatch();
                } else {
                    put.setLong(1, id);
                    put.setInt(2, count);
                    put.setLong(3, edits.number());
                    put.setLong(4, edits.number());
                    put.setBytes(5, edits.block());
                    put.setBytes(6, edits.block());
                    put.setBytes(7, edits.block());
                    put.addBatch();
                }
            }
            remove.executeBatch();
            put.executeBatch();
        }
    }

    void clear(Handle handle) {
        handle.execute("DELETE FROM snapshot WHERE id BETWEEN ? AND ?", firstId, lastId);
    }

    /** Returns the slot at which to go on, or -1 at the end. */
    int visitDigests(Handle handle, int fromSlot, int limit, WatchStore.DigestVisitor visitor) throws SQLException {
        try (var select = handle.getConnection().prepareStatement("""
                SELECT id, row_count, digest_high, digest_low, group_key FROM snapshot
                WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?""")) {
            select.setLong(1, firstId + fromSlot);
            select.setLong(2, lastId);
            select.setInt(3, limit);
            int next = -1;
            try (ResultSet row = select.executeQuery()) {
                while (row.next()) {
                    int slot = (int) (row.getLong(1) - firstId);
                    visitor.visit(slot, key(row), digest(row), row.getInt(2));
                    next = slot + 1;
                }
            }
            return next;
        }
    }

    /** Stops early, after at least one group, once it has read a few megabytes. */
    List<StoredGroup> read(Handle handle, List<Integer> slots) throws SQLException {
        var groups = new ArrayList<StoredGroup>();
        try (var select = handle.getConnection()
                .prepareStatement(
                        "SELECT content, row_count, digest_high, digest_low, group_key, notes FROM snapshot WHERE id = ?")) {
            long bytes = 0;
            for (int i = 0; i < slots.size() && bytes < MAX_READ_BYTES; i++) {
                select.setLong(1, firstId + slots.get(i));
                try (ResultSet row = select.executeQuery()) {
                    if (!row.next()) {
                        throw new SQLException("A stored group is missing");
                    }
                    byte[] content = row.getBytes(1);
                    groups.add(new StoredGroup(
                            slots.get(i), key(row), digest(row), row.getInt(2), content, row.getBytes(6)));
                    bytes += content.length;
                }
            }
        }
        return groups;
    }

    private static Row key(ResultSet row) throws SQLException {
        byte[] cells = row.getBytes(5);
        return Row.unpack(cells, 0, cells.length);
    }

    private static StoredGroup.Digest digest(ResultSet row) throws SQLException {
        return new StoredGroup.Digest(row.getLong(3), row.getLong(4));
    }
}
