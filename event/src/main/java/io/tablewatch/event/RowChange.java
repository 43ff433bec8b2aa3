package io.tablewatch.event;

import java.util.Optional;
import java.util.function.UnaryOperator;

/** What became of one row of a group. */
public sealed interface RowChange {
    /** The row as consumers last saw it. */
    Optional<Row> before();

    /** The row as it is now. */
    Optional<Row> after();

    /** The row that the change is about: the new one, or the old one if there is no other. */
    default Row latest() {
        return after().or(this::before).orElseThrow();
    }

    /** I, U or D, as audit tables and SymmetricDS spell it. */
    default String letter() {
        return before().isEmpty() ? "I" : after().isEmpty() ? "D" : "U";
    }

    /** The same change of other rows. An update that the function hides is no change. */
    default RowChange map(UnaryOperator<Row> function) {
        Row row = function.apply(latest());
        if (this instanceof Updated updated) {
            Row old = function.apply(updated.old());
            return old.equals(row) ? new Unchanged(row) : new Updated(old, row);
        }
        return this instanceof Added ? new Added(row) : this instanceof Removed ? new Removed(row) : new Unchanged(row);
    }

    record Unchanged(Row row) implements RowChange {
        @Override
        public Optional<Row> before() {
            return Optional.of(row);
        }

        @Override
        public Optional<Row> after() {
            return Optional.of(row);
        }
    }

    record Added(Row row) implements RowChange {
        @Override
        public Optional<Row> before() {
            return Optional.empty();
        }

        @Override
        public Optional<Row> after() {
            return Optional.of(row);
        }
    }

    record Updated(Row old, Row row) implements RowChange {
        @Override
        public Optional<Row> before() {
            return Optional.of(old);
        }

        @Override
        public Optional<Row> after() {
            return Optional.of(row);
        }
    }

    record Removed(Row old) implements RowChange {
        @Override
        public Optional<Row> before() {
            return Optional.of(old);
        }

        @Override
        public Optional<Row> after() {
            return Optional.empty();
        }
    }
}
