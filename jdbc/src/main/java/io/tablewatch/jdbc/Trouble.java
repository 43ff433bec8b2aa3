package io.tablewatch.jdbc;

import io.tablewatch.config.Failure;
import io.tablewatch.config.Problem;
import java.util.List;

/** What kind of error a database raised, and what a user can do about it. */
public enum Trouble {
    MISSING_TABLE(Failure.Kind.CONFIGURATION, "Check the table names in the statement, and the database in db.url."),
    MISSING_OR_FORBIDDEN(Failure.Kind.OPERATION, "Check that the table exists, and that db.user may SELECT from it."),
    FORBIDDEN(Failure.Kind.OPERATION, "Grant db.user the right that the statement needs."),
    BAD_STATEMENT(Failure.Kind.CONFIGURATION, "Correct the statement."),
    BAD_LOGIN(Failure.Kind.CONFIGURATION, "Check db.user and db.password."),
    NO_SUCH_DATABASE(Failure.Kind.CONFIGURATION, "Check the database that db.url names."),
    UNREACHABLE(Failure.Kind.OPERATION, "Check that the database is running, and that db.url names it."),
    TIMEOUT(Failure.Kind.OPERATION, "Look for a lock or a slow plan, or raise db.queryTimeout."),
    FOREIGN_KEY(Failure.Kind.OPERATION, "Load the table that it refers to as well, or relax the constraint."),
    BAD_DATA(Failure.Kind.OPERATION, "Correct the value, or the column or constraint that refuses it."),
    OUT_OF_MEMORY(
            Failure.Kind.OPERATION,
            "A daemon fetches fewer rows at a time from now on; otherwise raise -Xmx in JAVA_OPTS."),
    BAD_SETTING(Failure.Kind.CONFIGURATION, "Check the parameters in db.url, and db.isolation."),
    OTHER(Failure.Kind.OPERATION, "Try the statement in a SQL client as db.user.");

    private final Failure.Kind kind;
    private final String remedy;

    Trouble(Failure.Kind kind, String remedy) {
        this.kind = kind;
        this.remedy = remedy;
    }

    Failure failure(String cause, Login login) {
        return new Failure(
                kind, List.of(new Problem(cause, remedy.replaceAll("db\\.(?=url|user|password)", login.keyPrefix()))));
    }
}
