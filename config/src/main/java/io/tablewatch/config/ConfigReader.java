package io.tablewatch.config;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Checks the entries of a file against the declared keys, and sorts them into watches. */
public final class ConfigReader {
    private static final Pattern OF_WATCH = Pattern.compile("(?i)watch\\.([^.]*)\\.(.+)");
    private static final Pattern WATCH_NAME = Pattern.compile("[A-Za-z0-9_-]{1,100}");

    private final Map<String, Key<?>> keys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<ForeignKey> foreignKeys;
    private final Map<String, String> environment;
    private final Secrets secrets;

    /** @param secrets learns each secret of the files that are read */
    public ConfigReader(
            List<Key<?>> keys, List<ForeignKey> foreignKeys, Map<String, String> environment, Secrets secrets) {
        keys.forEach(key -> this.keys.put(key.name(), key));
        this.foreignKeys = foreignKeys;
        this.environment = environment;
        this.secrets = secrets;
    }

    /** @throws Failure with every problem of the file */
    public Config read(Path file) {
        var top = new Settings(file, Settings.DEFAULT_WATCH, null);
        var watches = new LinkedHashMap<String, Settings>();
        var problems = new Problems();
        List<Entry> entries = PropertiesFile.read(file);
        var placeholders = new Placeholders(environment, Config.directoryOf(file), secrets);
        for (Entry written : entries) {
            Matcher ofWatch = OF_WATCH.matcher(written.key());
            boolean named = ofWatch.matches();
            String watch = named ? ofWatch.group(1) : Settings.DEFAULT_WATCH;
            String name = named ? ofWatch.group(2) : written.key();
            Key<?> key = keys.get(name);
            if (key == null) {
                undeclared(written, name).ifPresent(problems::add);
            } else if (!WATCH_NAME.matcher(watch).matches()) {
                problems.add(written.problem("has a bad watch name.", "Use up to 100 letters, digits, _ and -."));
            } else if (named && key.scope() == Key.Scope.PROCESS) {
                problems.add(written.problem("cannot be set for one watch.", "Write " + key + " at the top level."));
            } else if (named
                    || key.scope() != Key.Scope.QUERY
                    || !written.value().isEmpty()) {
                Settings owner = named || key.scope() == Key.Scope.QUERY
                        ? watches.computeIfAbsent(
                                watch.toLowerCase(Locale.ROOT), unused -> new Settings(file, watch, top))
                        : top;
                problems.attempt(() -> placeholders.fill(written))
                        .flatMap(entry -> accept(key, entry, owner))
                        .ifPresent(problems::add);
            }
        }
        problems.throwIfAny();
        return new Config(file, top, List.copyOf(watches.values()));
    }

    private Optional<Problem> accept(Key<?> key, Entry entry, Settings owner) {
        if (key.name().endsWith("password")) {
            secrets.add(entry.value());
        } else if (key.name().endsWith("url")) {
            secrets.addFrom(entry.value());
        }
        Entry earlier = owner.entries().putIfAbsent(key, entry);
        if (earlier != null && !earlier.value().equals(entry.value())) {
            return Optional.of(
                    entry.problem("has another value on line " + earlier.line() + ".", "Keep one of the two."));
        }
        try {
            if (!entry.value().isEmpty()) {
                key.parser().parse(entry.value());
            }
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(entry.problem("cannot be \"" + entry.value() + "\".", Failure.reason(e)));
        }
    }

    private Optional<Problem> undeclared(Entry entry, String name) {
        for (ForeignKey foreign : foreignKeys) {
            if (foreign.isNamed(name)) {
                return foreign.accepts(entry.value())
                        ? Optional.empty()
                        : Optional.of(entry.problem(
                                foreign.accepted().isEmpty()
                                        ? "is not supported."
                                        : "is not supported with this value.",
                                foreign.advice()));
            }
        }
        String remedy = nearest(name)
                .map(key -> "Did you mean " + key + "?")
                .orElse(
                        name.contains(".")
                                ? "docs/configuration.md lists the keys."
                                : "If it continues the line above, end that line with a backslash. A comment starts with #.");
        return Optional.of(entry.problem("is not a known key.", remedy));
    }

    /** The declared key that is a few typing errors away, perhaps with its first word left out. */
    private Optional<String> nearest(String name) {
        String typed = name.toLowerCase(Locale.ROOT);
        Function<String, Integer> distance = key -> Stream.of(key, key.substring(key.indexOf('.') + 1))
                .map(form -> LevenshteinDistance.getDefaultInstance().apply(form.toLowerCase(Locale.ROOT), typed))
                .reduce(Integer.MAX_VALUE, Math::min);
        return keys.keySet().stream()
                .min(Comparator.comparing(distance))
                .filter(key -> distance.apply(key) <= typed.length() / 3);
    }
}
