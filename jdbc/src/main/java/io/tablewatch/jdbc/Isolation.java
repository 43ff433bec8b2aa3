package io.tablewatch.jdbc;

/** Transaction isolation levels. */
public enum Isolation {
    READ_UNCOMMITTED,
    READ_COMMITTED,
    REPEATABLE_READ,
    SNAPSHOT,
    SERIALIZABLE;

    String hikariName() {
        return this == SNAPSHOT ? "TRANSACTION_SQL_SERVER_SNAPSHOT_ISOLATION_LEVEL" : "TRANSACTION_" + name();
    }
}
