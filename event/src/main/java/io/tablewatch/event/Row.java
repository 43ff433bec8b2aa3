package io.tablewatch.event;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values in column order. Immutable, and packed, so that rows are compared and stored without being decoded. */
public final class Row {
    /** The row without columns, which is also the key of the one group of a watch that has no group column. */
    public static final Row EMPTY = new Row(new byte[0]);

    private final byte[] cells;

    /** Takes over the array. */
    Row(byte[] cells) {
        this.cells = cells;
    }

    public static Row of(List<Value> values) {
        var packer = new Packer();
        values.forEach(packer::cell);
        return packer.toRow();
    }

    public static Row ofText(@Nullable String... texts) {
        return of(Arrays.stream(texts).map(Value::of).toList());
    }

    /** The row whose cells a {@link Packer} wrote to this range. */
    public static Row unpack(byte[] cells, int from, int to) {
        return new Row(Arrays.copyOfRange(cells, from, to));
    }

    /** Decodes the row anew on each call. */
    public List<Value> values() {
        var values = new ArrayList<Value>();
        for (var cursor = new Unpacker(cells); cursor.hasMore(); ) {
            values.add(cursor.cell());
        }
        return values;
    }

    public Value get(int position) {
        var cursor = new Unpacker(cells);
        for (int i = 0; i < position; i++) {
            cursor.skipCell();
        }
        return cursor.cell();
    }

    /** The values at these positions; NULL for a position that this row lacks. */
    public Row select(int[] positions) {
        List<Value> values = values();
        var packer = new Packer();
        for (int position : positions) {
            packer.cell(position >= 0 && position < values.size() ? values.get(position) : Value.NULL);
        }
        return packer.toRow();
    }

    public boolean isEmpty() {
        return cells.length == 0;
    }

    public int packedSize() {
        return cells.length;
    }

    public byte[] toByteArray() {
        return cells.clone();
    }

    byte[] packed() {
        return cells;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && Arrays.equals(cells, row.cells);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(cells);
    }

    @Override
    public String toString() {
        return values().toString();
    }
}
