package io.tablewatch.router;

import io.tablewatch.config.Settings;
import io.tablewatch.event.Change;
import io.tablewatch.event.Routing;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;

/** The routing of a watch without rules: each change goes, whole, to the topic that its template gives. */
public record TopicRouting(String watch, TopicTemplate template) implements Routing {

    /** @param groupedSelect whether the watch has a statement of its own and a group column */
    public static TopicRouting of(Settings settings, boolean groupedSelect) {
        boolean asInDbWatcher = groupedSelect && settings.name().equals(Settings.DEFAULT_WATCH);
        return new TopicRouting(
                settings.name(),
                settings.find(RouterKeys.TOPIC_NAME)
                        .orElse(asInDbWatcher ? TopicTemplate.PER_GROUP : TopicTemplate.PER_WATCH));
    }

    /**
     * Wildcard addresses that together cover every topic of these watches, and that do not overlap: one for each first
     * word. Topics under the usual root always give that root, so that subscriptions outlast edits of the file.
     */
    public static List<String> covering(List<TopicRouting> routings) {
        var prefixes = new LinkedHashMap<String, List<String>>();
        for (TopicRouting routing : routings) {
            List<String> words = routing.template.fixedWords(routing.watch);
            List<String> root = List.of(TopicTemplate.ROOT.split("\\."));
            prefixes.merge(words.get(0), shared(words, root).equals(root) ? root : words, TopicRouting::shared);
        }
        return prefixes.values().stream()
                .map(words -> String.join(".", words) + ".#")
                .toList();
    }

    @Override
    public List<Delivery> route(String table, Change change) {
        return List.of(new Delivery(template.toString(), template.expand(watch, table, change), change));
    }

    private static List<String> shared(List<String> a, List<String> b) {
        int mismatch = Arrays.mismatch(a.toArray(), b.toArray());
        return mismatch < 0 ? a : a.subList(0, mismatch);
    }
}
