package io.tablewatch.event;

import java.util.Optional;

/** What became of one row of a group. */
public sealed interface RowChange {
    /** The row as consumers last saw it. */
    Optional<Row> before();

    /** The row as it is now. */
    Optional<Row> after();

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
