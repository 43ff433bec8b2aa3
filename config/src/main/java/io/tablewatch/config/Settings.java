package io.tablewatch.config;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The checked values of the process, of one watch, or of one member of a family such as the nodes. An empty value in the file stands for the key's default. */
public final class Settings {
    /** The watch that top-level keys define. */
    public static final String DEFAULT_WATCH = "default";

    private final Path file;
    private final String name;
    private final @Nullable Settings defaults;
    private final Map<Key<?>, Entry> entries = new LinkedHashMap<>();

    Settings(Path file, String name, @Nullable Settings defaults) {
        this.file = file;
        this.name = name;
        this.defaults = defaults;
    }

    /** The watch's or member's name. */
    public String name() {
        return name;
    }

    /** The value of a key that has a default, or that {@link #find} has shown to be present. */
    public <T> T get(Key<T> key) {
        return find(key).orElseThrow(() -> failure(key, "is missing.", key.description()));
    }

    public <T> Optional<T> find(Key<T> key) {
        return entry(key)
                .map(Entry::value)
                .filter(text -> !text.isEmpty())
                .or(() -> Optional.of(key.fallback()).filter(text -> !text.isEmpty()))
                .map(key.parser()::parse);
    }

    /** Whether the file has the key, but with no value. */
    public boolean isEmpty(Key<?> key) {
        return entry(key).filter(entry -> entry.value().isEmpty()).isPresent();
    }

    /** Whether the key has a value that is written for this watch, and not inherited. */
    public boolean isOwn(Key<?> key) {
        Entry entry = entries.get(key);
        return entry != null && !entry.value().isEmpty();
    }

    /**
     * A failure that says where in the file the key stands, or should stand.
     *
     * @param complaint continues a sentence whose subject is the key
     */
    public Failure failure(Key<?> key, String complaint, String remedy) {
        boolean plain = key.scope() == Key.Scope.MEMBER || name.equals(DEFAULT_WATCH);
        String written = plain ? key.name().replace("<id>", name) : "watch." + name + "." + key.name();
        Problem problem = entry(key)
                .map(entry -> entry.problem(complaint, remedy))
                .orElseGet(() -> new Problem(file + ": " + written + " " + complaint, remedy));
        return new Failure(Failure.Kind.CONFIGURATION, List.of(problem));
    }

    Map<Key<?>, Entry> entries() {
        return entries;
    }

    private Optional<Entry> entry(Key<?> key) {
        Entry own = entries.get(key);
        return own == null && defaults != null && key.scope() != Key.Scope.QUERY
                ? defaults.entry(key)
                : Optional.ofNullable(own);
    }
}
