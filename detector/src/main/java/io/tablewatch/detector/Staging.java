package io.tablewatch.detector;

import io.tablewatch.event.Packer;
import io.tablewatch.event.Row;
import io.tablewatch.event.Unpacker;
import io.tablewatch.state.StoredGroup;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/** The runs of a scan that did not match, chained per group in a spool. Not thread-safe. */
final class Staging implements AutoCloseable {
    private final Spool spool;
    private final Packer record = new Packer();
    /** Per slot, the position of its last run + 1. */
    private final LongPages lastRun = new LongPages();

    private int[] slots = new int[16];
    private int slotCount;

    Staging(Path scratch) {
        spool = new Spool(scratch);
    }

    void add(int slot, Packer key, long digestHigh, long digestLow, int count, Packer rows) {
        if (!has(slot)) {
            slots = slotCount < slots.length ? slots : Arrays.copyOf(slots, slotCount + slotCount / 2);
            slots[slotCount++] = slot;
        }
        record.clear();
        record.number(lastRun.get(slot)).fixed(digestHigh).fixed(digestLow).number(count);
        record.block(key.array(), 0, key.size()).block(rows.array(), 0, rows.size());
        lastRun.set(slot, spool.append(record) + 1);
    }

    boolean has(int slot) {
        return lastRun.get(slot) != 0;
    }

    /** In the order in which they were first staged. */
    IntStream slots() {
        return Arrays.stream(slots, 0, slotCount);
    }

    /** A staged group's runs put together, behind the stored rows if those came first in the result. */
    StoredGroup group(int slot, Optional<StoredGroup> first) {
        long high = first.map(group -> group.digest().high()).orElse(0L);
        long low = first.map(group -> group.digest().low()).orElse(0L);
        int count = first.map(StoredGroup::count).orElse(0);
        long bytes = 0;
        Row key = Row.EMPTY;
        var runs = new ArrayDeque<byte[]>(1);
        for (long next = lastRun.get(slot); next != 0; ) {
            Unpacker run = spool.read(next - 1);
            next = run.number();
            high += run.fixed();
            low += run.fixed();
            count += run.smallNumber();
            key = run.row();
            runs.addFirst(run.block());
            bytes += runs.getFirst().length;
            GroupLimit.check(count, bytes);
        }
        first.ifPresent(group -> runs.addFirst(group.packedRows()));
        byte[] rows = runs.size() == 1 ? runs.getFirst() : ArrayUtils.concat(runs.toArray(byte[][]::new));
        return new StoredGroup(slot, key, new StoredGroup.Digest(high, low), count, rows);
    }

    @Override
    public void close() {
        spool.close();
    }
}
