package io.tablewatch.router;

import io.tablewatch.config.Key;
import java.util.List;

/** The keys that say where events go. */
public final class RouterKeys {
    public static final Key<TopicTemplate> TOPIC_NAME = Key.ofWatch(
            "mom.topicName",
            TopicTemplate::new,
            "",
            "The topic template. By default `db.change.event.${groupColValue}`; for a named watch, a `table` watch or"
                    + " one with no group column, `db.change.event.${watch}`.");

    public static final List<Key<?>> ALL = List.of(TOPIC_NAME);

    private RouterKeys() {}
}
