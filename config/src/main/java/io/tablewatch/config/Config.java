package io.tablewatch.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;

/**
 * A file in which every key is known and every value valid.
 *
 * @param process the top-level keys
 * @param watches in the order of the file
 */
public record Config(Path file, Settings process, List<Settings> watches) {

    /** The directory against which the file's relative paths are resolved. */
    public Path directory() {
        return directoryOf(file);
    }

    static Path directoryOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }
}
