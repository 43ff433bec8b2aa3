package io.tablewatch.detector;

import io.tablewatch.event.Change;
import io.tablewatch.event.Column;
import io.tablewatch.event.Command;
import io.tablewatch.event.Packer;
import io.tablewatch.event.Row;
import io.tablewatch.event.RowChange;
import io.tablewatch.state.Commit;
import io.tablewatch.state.StoredGroup;
import io.tablewatch.state.WatchState;
import io.tablewatch.state.WatchStore;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Turns groups into events and edits of the snapshot. Digests only say where to look: an event needs rows that differ,
 * so another hash, a removed column or an ignored one rewrites the snapshot silently. Moves the map as it goes, which
 * is therefore void unless the commit finishes.
 */
final class Decision {
    private final WatchStore store;
    private final GroupMap map;
    private final Commit commit;
    private final Consumer<Change> events;
    private final List<Column> columns;
    private final int[] storedPositions;
    private final RowDiff diff;
    private long rows;

    Decision(
            WatchStore store,
            GroupMap map,
            Commit commit,
            Consumer<Change> events,
            WatchState before,
            List<Column> columns,
            List<String> ignored) {
        this.store = store;
        this.map = map;
        this.commit = commit;
        this.events = events;
        this.columns = columns;
        this.storedPositions = Columns.positionsIn(before.shape().columns(), columns);
        this.diff = new RowDiff(columns, ignored);
        this.rows = before.rows();
    }

    /** The number of detected rows that the snapshot stands for by now. */
    long rows() {
        return rows;
    }

    void table(Command command) {
        events.accept(Change.ofTable(command, columns));
    }

    /**
     * Compares groups of a scan with what is stored.
     *
     * @param meat gives the rows that stand for a group, if these are not the detected ones. A change in the detected
     *     rows is then an event even if the meat is the same, as in DbWatcher.
     */
    void compare(int[] slots, Tally tally, Optional<Function<Row, byte[]>> meat) {
        var known = new StoredGroups(store, Arrays.stream(slots).filter(slot -> map.count(slot) > 0));
        for (int slot : slots) {
            Optional<StoredGroup> stored = map.count(slot) > 0 ? Optional.of(known.next()) : Optional.empty();
            StoredGroup detected = tally.found(slot, stored);
            StoredGroup group = meat.map(fetch -> detected.withRows(fetch.apply(detected.key())))
                    .orElse(detected);
            List<Row> now = tally.includesStored(slot) ? padded(group) : group.rows();
            List<RowChange> changes = diff.between(stored.map(this::storedRows).orElse(List.of()), now);
            if (stored.isEmpty()) {
                emit(Command.INSERT, group, changes);
            } else if (!changes.stream().allMatch(RowChange.Unchanged.class::isInstance)
                    || (meat.isPresent()
                            && tally.trusted()
                            && !stored.get().digest().equals(group.digest()))) {
                emit(Command.UPDATE, group, changes);
            }
            put(group);
        }
    }

    /** Removes stored groups, with a DELETE or DROP each. */
    void remove(BitSet slots, Command command) {
        new StoredGroups(store, slots.stream()).forEachRemaining(group -> {
            emit(command, group, diff.between(storedRows(group), List.of()));
            rows -= group.count();
            commit.remove(group.slot());
            map.remove(group.slot());
        });
    }

    /** Brings stored groups into the new columns without judging them, which is left to the next poll. */
    void postpone(BitSet slots) {
        new StoredGroups(store, slots.stream())
                .forEachRemaining(group -> put(new StoredGroup(
                        group.slot(),
                        group.key(),
                        StoredGroup.Digest.NONE,
                        group.count(),
                        new Packer().rows(storedRows(group)).toByteArray())));
    }

    /** Announces stored groups as if they were new. */
    void repeat(BitSet slots) {
        new StoredGroups(store, slots.stream())
                .forEachRemaining(group -> emit(Command.INSERT, group, diff.between(List.of(), storedRows(group))));
    }

    /** Where the whole result is the one group, it neither comes nor goes: it is only ever updated. */
    private void emit(Command command, StoredGroup group, List<RowChange> changes) {
        boolean isWholeResult = group.key().isEmpty() && command != Command.DROP;
        events.accept(new Change(isWholeResult ? Command.UPDATE : command, columns, group.key(), changes));
    }

    private void put(StoredGroup group) {
        rows += group.count() - map.count(group.slot());
        commit.put(group);
        map.put(group.slot(), group.digest(), group.count());
    }

    private List<Row> storedRows(StoredGroup group) {
        return select(group, storedPositions);
    }

    /** Rows that were stored before a column was appended lack its cell. */
    private List<Row> padded(StoredGroup group) {
        return select(group, IntStream.range(0, columns.size()).toArray());
    }

    private static List<Row> select(StoredGroup group, int[] positions) {
        return group.rows().stream().map(row -> row.select(positions)).toList();
    }
}
