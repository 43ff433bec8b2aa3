package io.tablewatch.router;

import io.tablewatch.event.Change;
import io.tablewatch.event.Column;
import io.tablewatch.event.Command;
import io.tablewatch.event.RowChange;
import io.tablewatch.jdbc.Columns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds what is sent out of what was routed: without {@code EXTERNAL_DATA}, and under the command that its rows call for. */
final class Outgoing {
    private static final String EXTERNAL_DATA = "EXTERNAL_DATA";

    private final List<Column> columns;
    private final int @Nullable [] kept;

    /** @param routed whether the watch has routers, for which alone that column is meant */
    Outgoing(List<Column> all, boolean routed) {
        kept = routed && Columns.find(all, EXTERNAL_DATA) >= 0 ? Columns.except(all, List.of(EXTERNAL_DATA)) : null;
        columns = kept == null ? all : Arrays.stream(kept).mapToObj(all::get).toList();
    }

    List<Column> columns() {
        return columns;
    }

    /**
     * The event of a consumer whose rows of the group are these; none if none of them has changed.
     *
     * @param partial leaves the unchanged rows out. The consumer may then hold other rows of the group, so the group comes or goes for it only if it does at the source.
     */
    Optional<Change> event(Change whole, List<RowChange> rows, boolean partial, boolean snapshot) {
        var current = new ArrayList<RowChange>(rows.size());
        var removed = new ArrayList<RowChange>(0);
        boolean changed = false;
        boolean mayHoldOthers =
                partial && !snapshot && rows.size() < whole.rows().size();
        boolean had = mayHoldOthers && whole.command() != Command.INSERT;
        boolean has = mayHoldOthers && whole.command() != Command.DELETE;
        for (RowChange row : rows) {
            RowChange sent = sent(row);
            boolean unchanged = sent instanceof RowChange.Unchanged;
            changed |= !unchanged;
            had |= !(sent instanceof RowChange.Added);
            has |= !(sent instanceof RowChange.Removed);
            if (!unchanged || !partial) {
                (sent instanceof RowChange.Removed ? removed : current).add(sent);
            }
        }
        current.addAll(removed);
        Command command = whole.command() == Command.DROP ? Command.DROP : Command.of(whole.group(), had, has);
        return changed ? Optional.of(new Change(command, columns, whole.group(), current)) : Optional.empty();
    }

    /** None if only what is not sent has changed. */
    Optional<Change> whole(Change change) {
        return kept == null ? Optional.of(change) : event(change, change.rows(), false, false);
    }

    RowChange sent(RowChange change) {
        int[] positions = kept;
        return positions == null ? change : change.map(row -> row.select(positions));
    }
}
