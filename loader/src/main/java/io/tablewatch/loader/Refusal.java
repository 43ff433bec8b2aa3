package io.tablewatch.loader;

import java.sql.SQLException;

/** A filter or the loader itself refuses a row, as a constraint of the target might. */
final class Refusal extends SQLException {
    /** @param cause a sentence */
    Refusal(String cause) {
        super(cause, "22000");
    }
}
