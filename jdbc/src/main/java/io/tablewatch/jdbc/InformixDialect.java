package io.tablewatch.jdbc;

import java.sql.SQLException;
import java.util.Optional;

/** Informix, logged or not. Not run against a server. */
final class InformixDialect extends GenericDialect {
    InformixDialect() {
        super(new Syntax(" FROM systables WHERE tabid = 1"));
    }

    /** By default a row that is being written fails the scan at once. The query's timeout ends the wait. */
    @Override
    Optional<String> sessionSetup() {
        return Optional.of("SET LOCK MODE TO WAIT");
    }

    @Override
    Optional<Isolation> isolation(boolean severalStatements) {
        return Optional.of(Isolation.READ_COMMITTED);
    }

    @Override
    Trouble classify(SQLException error) {
        return switch (error.getErrorCode()) {
            case -206 -> Trouble.MISSING_TABLE;
            case -272, -387 -> Trouble.FORBIDDEN;
            case -329 -> Trouble.NO_SUCH_DATABASE;
            case -951, -952 -> Trouble.BAD_LOGIN;
            case -908, -930 -> Trouble.UNREACHABLE;
            case -213, -243, -244, -245, -246 -> Trouble.TIMEOUT;
            case -201, -217 -> Trouble.BAD_STATEMENT;
            default -> super.classify(error);
        };
    }
}
