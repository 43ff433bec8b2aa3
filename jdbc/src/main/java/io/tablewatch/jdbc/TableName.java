package io.tablewatch.jdbc;

/** A table as the catalog spells it. Parts that the database lacks are empty. */
public record TableName(String catalog, String schema, String name) {}
