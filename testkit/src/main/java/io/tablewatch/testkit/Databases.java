package io.tablewatch.testkit;

import java.nio.file.Path;

/** Gives a test its database. */
public interface Databases {
    TestDatabase create(Path directory);
}
