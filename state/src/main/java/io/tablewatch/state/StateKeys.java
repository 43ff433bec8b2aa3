package io.tablewatch.state;

import io.tablewatch.config.Key;
import io.tablewatch.config.Parser;
import java.nio.file.Path;
import java.util.List;

/** The keys that say where state is kept. */
public final class StateKeys {
    public static final Key<Path> DIR = Key.ofProcess(
            "state.dir",
            Parser.path(),
            "",
            "Holds the snapshot, the outbox and the embedded broker's data; only its owner can read it. A relative"
                    + " path starts at the properties file. By default `<file name>.state` beside that file.");
    public static final Key<Boolean> DURABLE = Key.ofProcess(
            "state.durable",
            Parser.flag(),
            "true",
            "`false` forgets everything at exit, as DbWatcher does, and sends it all again at the next start.");

    public static final List<Key<?>> ALL = List.of(DIR, DURABLE);

    private StateKeys() {}
}
