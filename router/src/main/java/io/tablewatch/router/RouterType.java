package io.tablewatch.router;

public enum RouterType {
    DEFAULT,
    COLUMN,
    LOOKUPTABLE,
    SUBSELECT,
    BSH,
    XML,
    AUDIT
}
