package io.tablewatch.state;

import io.tablewatch.event.Row;
import io.tablewatch.event.Unpacker;
import java.util.List;

/**
 * @param slot the group's number within its watch; a deleted group's number is used again
 * @param count how many rows the digest covers
 * @param placement for each of those rows, the number under which the routing knows its recipients, less any zeros at the end
 * @param packedRows the rows that were sent for it, as {@link Packer#rows} wrote them
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too many to copy.
public record StoredGroup(int slot, Row key, Digest digest, int count, byte[] packedRows, int[] placement) {
    /** A group that is not placed yet. */
    public StoredGroup(int slot, Row key, Digest digest, int count, byte[] packedRows) {
        this(slot, key, digest, count, packedRows, new int[0]);
    }

    /** 128 bits of a hash, or the sum of several. */
    public record Digest(long high, long low) {
        /** Matches no rows, so the group is compared again at the next poll. */
        public static final Digest NONE = new Digest(0, 0);
    }

    public StoredGroup withRows(byte[] others) {
        return new StoredGroup(slot, key, digest, count, others, placement);
    }

    public StoredGroup placed(int[] other) {
        return new StoredGroup(slot, key, digest, count, packedRows, other);
    }

    public StoredGroup withDigest(Digest other) {
        return new StoredGroup(slot, key, other, count, packedRows, placement);
    }

    public List<Row> rows() {
        return new Unpacker(packedRows).rows();
    }
}
