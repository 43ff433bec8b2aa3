package io.tablewatch.event;

/** What happened: to the table (CREATE, ALTER), to a group (INSERT, UPDATE, DELETE), or to either (DROP). */
public enum Command {
    CREATE,
    ALTER,
    INSERT,
    UPDATE,
    DELETE,
    DROP
}
