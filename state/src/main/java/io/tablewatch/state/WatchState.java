package io.tablewatch.state;

import io.tablewatch.event.Column;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * What is remembered of a watch, beside its groups. Stored as JSON under these names.
 *
 * @param epoch random, and new with each new state
 * @param shape of the last result that was read
 * @param rows how many rows the detect statement gave for the stored groups
 * @param heldSince since when a mass deletion is held back, in epoch milliseconds; 0 if none is
 * @param inDoubt whether the table seems dropped, and that cannot be confirmed
 */
public record WatchState(
        String epoch, Phase phase, Shape shape, long rows, long heldSince, boolean inDoubt, Parking parking) {

    /**
     * The groups that the last poll could not route.
     *
     * @param listed the first few, each as its value and the reason
     */
    public record Parking(long groups, List<String> listed) {
        public static final Parking NONE = new Parking(0, List.of());
    }

    public enum Phase {
        /** Never polled. */
        NEW,
        /** Forgotten on request, and not polled since. */
        RESET,
        /** Polled, but the table has never been there. */
        AWAITED,
        PRESENT,
        DROPPED
    }

    /**
     * A watch's definition and what its statements returned. Stored rows are always in the order of {@code columns}.
     *
     * @param definition a digest of the settings that decide what is read
     * @param digestBasis the settings that decide what a group's digest is
     * @param table the name in events
     * @param source catalog, schema and name of the table whose absence means DROP; empty if it is not known
     * @param detected the columns of the detect statement
     * @param columns those that are stored and sent
     */
    public record Shape(
            String definition,
            String digestBasis,
            String table,
            List<String> source,
            List<Column> detected,
            List<Column> groupColumns,
            List<String> keyColumns,
            List<String> ignoredColumns,
            List<Column> columns) {
        public static final Shape UNKNOWN =
                new Shape("", "", "", List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

        public Shape ignoring(List<String> names) {
            return new Shape(
                    definition, digestBasis, table, source, detected, groupColumns, keyColumns, names, columns);
        }
    }

    public WatchState withShape(Shape other) {
        return new WatchState(epoch, phase, other, rows, heldSince, inDoubt, parking);
    }

    public static WatchState empty(Phase phase) {
        return new WatchState(UUID.randomUUID().toString(), phase, Shape.UNKNOWN, 0, 0, false, Parking.NONE);
    }

    /** The state after a poll that nothing holds back. */
    public WatchState with(Phase newPhase, Shape newShape) {
        return new WatchState(epoch, newPhase, newShape, rows, 0, false, Parking.NONE);
    }

    public WatchState withGroups(long rowCount, Parking parked) {
        return new WatchState(epoch, phase, shape, rowCount, heldSince, inDoubt, parked);
    }

    public WatchState holdingSince(Instant since) {
        return new WatchState(epoch, phase, shape, rows, since.toEpochMilli(), false, parking);
    }

    public WatchState doubting() {
        return new WatchState(epoch, phase, shape, rows, heldSince, true, parking);
    }

    /** Whether {@code release} would have anything to send. */
    public boolean awaitsRelease() {
        return heldSince != 0 || inDoubt;
    }

    public Optional<Instant> hold() {
        return heldSince == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(heldSince));
    }
}
