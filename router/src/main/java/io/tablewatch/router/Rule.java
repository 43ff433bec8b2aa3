package io.tablewatch.router;

import java.util.List;
import java.util.Optional;

/** A parsed expression that selects nodes for a row. */
interface Rule {
    /** Whether it says where a row belongs, rather than which changes are of interest. */
    boolean placesByDefault();

    default boolean usesSource() {
        return false;
    }

    /**
     * Makes it ready for one pass.
     *
     * @throws Failure if it names a column that it cannot read
     */
    Selector bind(Scope scope, Candidates candidates);

    interface Selector {
        /** @throws RowFailure if it fails on this row, and might not on another */
        Audience select(RowEvent event);

        /** The columns that it reads. */
        List<Field> fields();

        /**
         * For a filter's update, the nodes that may see the old values: those of an update that moves a row from one
         * node to another are not the second node's.
         */
        default Audience mayKnowOld(RowEvent update, Candidates candidates) {
            return addressFields().stream().anyMatch(field -> field.differsIn(update))
                    ? select(update.reversed())
                    : candidates.all();
        }

        /** Those of its columns that say which node is meant. */
        default List<Field> addressFields() {
            return fields();
        }

        /** A digest of the data that it reads beside the row; empty if there is no telling when that changes. */
        default Optional<String> fingerprint() {
            return Optional.of("");
        }

        /** Tries its SQL without a row. */
        default void probe() {}
    }

    /** A failure that one row's values may have caused, so that parking its group lets the others go on. */
    final class RowFailure extends RuntimeException {
        RowFailure(String phrase) {
            super(phrase);
        }
    }
}
