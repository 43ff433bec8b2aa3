package io.tablewatch.detector;

import io.tablewatch.event.Column;
import io.tablewatch.event.Packer;
import io.tablewatch.event.Row;
import io.tablewatch.event.Unpacker;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes the group key, and the part that is hashed, out of a packed row of the detect statement. */
final class Grouping {
    private final List<Column> groupColumns;
    private final int[] positions;
    private final boolean[] padded;
    private final int @Nullable [] hashed;

    /** @param hashed the positions to hash, or null for all */
    Grouping(List<Column> detected, int[] positions, Predicate<Column> isPadded, int @Nullable [] hashed) {
        this.groupColumns = Arrays.stream(positions).mapToObj(detected::get).toList();
        this.positions = positions;
        this.padded = new boolean[positions.length];
        for (int i = 0; i < positions.length; i++) {
            padded[i] = isPadded.test(groupColumns.get(i));
        }
        this.hashed = hashed;
    }

    List<Column> groupColumns() {
        return groupColumns;
    }

    Row keyOf(Row row) {
        var key = new Packer();
        packKey(row.toByteArray(), 0, row.packedSize(), key);
        return key.toRow();
    }

    void packKey(byte[] cells, int from, int to, Packer key) {
        key.clear();
        for (int i = 0; i < positions.length; i++) {
            var row = new Unpacker(cells, from, to);
            for (int skipped = 0; skipped < positions[i]; skipped++) {
                row.skipCell();
            }
            if (padded[i]) {
                key.cell(row.cell().unpadded());
            } else {
                int start = row.position();
                row.skipCell();
                key.raw(cells, start, row.position());
            }
        }
    }

    void hash(byte[] cells, int from, int to, Hasher hasher) {
        if (hashed == null) {
            hasher.hashRow(cells, from, to);
        } else {
            byte[] part = Row.unpack(cells, from, to).select(hashed).toByteArray();
            hasher.hashRow(part, 0, part.length);
        }
    }
}
