package io.tablewatch.loader;

import java.sql.SQLException;

/** A filter or the loader itself refuses a row, as a constraint of the target might. */
sealed class Refusal extends SQLException {
    /** @param cause a sentence */
    Refusal(String cause) {
        super(cause, "22000");
    }

    /** It may pass: a row that moves from one watch to another can arrive before it has left. */
    static final class Collision extends Refusal {
        Collision() {
            super(
                    "Another watch has loaded a row with the same key, which is not overwritten. In a union, set transform.<id>.sourceColumn; otherwise give the tables different names");
        }
    }
}
