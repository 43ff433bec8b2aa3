package io.tablewatch.event;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Pairs the old rows of a group with its new ones. */
public final class RowDiff {
    /** @param oldPositions for each change, where its old row stood; -1 if it has none */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Pairs(List<RowChange> changes, int[] oldPositions) {}

    private final int[] key;
    private final UnaryOperator<Row> significant;

    /** @param compared the positions of the columns whose change counts */
    public RowDiff(List<Column> columns, int[] compared) {
        key = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).key())
                .toArray();

        significant = compared.length == columns.size() ? row -> row : row -> row.select(compared);
    }

    /** The new rows in their order, then the old rows that nothing replaced. Equal rows pair before equal keys. */
    public Pairs between(List<Row> before, List<Row> after) {
        var changes = new RowChange[after.size()];
        int[] oldPositions = new int[before.size() + after.size()];
        Arrays.fill(oldPositions, -1);
        var pairs = new Pairs(Arrays.asList(changes), oldPositions);
        var paired = new BitSet();
        if (!before.isEmpty() && !after.isEmpty()) {
            pair(before, after, significant, (old, row) -> new RowChange.Unchanged(row), pairs, paired);
            if (key.length > 0 || (before.size() == 1 && after.size() == 1)) {
                pair(before, after, row -> row.select(key), RowChange.Updated::new, pairs, paired);
            }
        }
        var all = new ArrayList<RowChange>(after.size());
        for (int i = 0; i < changes.length; i++) {
            all.add(changes[i] == null ? new RowChange.Added(after.get(i)) : changes[i]);
        }
        for (int i = paired.nextClearBit(0); i < before.size(); i = paired.nextClearBit(i + 1)) {
            oldPositions[all.size()] = i;
            all.add(new RowChange.Removed(before.get(i)));
        }
        return new Pairs(all, Arrays.copyOf(oldPositions, all.size()));
    }

    public static Pairs unchanged(List<Row> rows) {
        return new Pairs(
                rows.stream().<RowChange>map(RowChange.Unchanged::new).toList(),
                IntStream.range(0, rows.size()).toArray());
    }

    /** Pairs, first with first, the rows that are still single and agree in their identity. */
    private static void pair(
            List<Row> before,
            List<Row> after,
            UnaryOperator<Row> identity,
            BiFunction<Row, Row, RowChange> change,
            Pairs pairs,
            BitSet paired) {
        var singles = new HashMap<Row, Deque<Integer>>();
        for (int i = paired.nextClearBit(0); i < before.size(); i = paired.nextClearBit(i + 1)) {
            singles.computeIfAbsent(identity.apply(before.get(i)), unused -> new ArrayDeque<>(1))
                    .add(i);
        }
        for (int i = 0; i < after.size() && !singles.isEmpty(); i++) {
            Deque<Integer> candidates = pairs.oldPositions()[i] < 0 ? singles.get(identity.apply(after.get(i))) : null;
            if (candidates != null && !candidates.isEmpty()) {
                int old = candidates.remove();
                paired.set(old);
                pairs.oldPositions()[i] = old;
                pairs.changes().set(i, change.apply(before.get(old), after.get(i)));
            }
        }
    }
}
