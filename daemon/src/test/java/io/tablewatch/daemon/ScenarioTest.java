package io.tablewatch.daemon;

import io.tablewatch.daemon.run.Resources;
import io.tablewatch.testkit.Databases;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a directory, and closes what it opened. */
abstract class ScenarioTest {
    @TempDir
    Path directory;

    final Resources resources = new Resources();

    Scenario on(Databases kind) {
        return resources.add(new Scenario(kind, directory));
    }

    @AfterEach
    void closeResources() {
        resources.close();
    }
}
