package io.tablewatch.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A file in which every key is known and every value valid.
 *
 * @param process the top-level keys
 * @param families by the first word of their keys, in the order of the file
 */
public record Config(Path file, Settings process, Map<String, List<Settings>> families) {
    static final String WATCH = "watch";

    public List<Settings> watches() {
        return members(WATCH);
    }

    /** The settings of a member that the file does not mention. */
    public Settings unset(String name) {
        return new Settings(file, name, process);
    }

    public List<Settings> members(String family) {
        return families.getOrDefault(family, List.of());
    }

    static Path directoryOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }
}
