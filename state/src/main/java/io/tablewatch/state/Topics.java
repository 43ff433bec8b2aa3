package io.tablewatch.state;

import io.tablewatch.config.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** The topics that this store's messages have created on the broker, each of which costs it memory. */
public final class Topics {
    private final Db db;

    Topics(Db db) {
        this.db = db;
    }

    /** Notes which of these topics are to be erased, and which are in use again. */
    public void markForErasure(Map<String, Boolean> topics) {
        db.write(handle -> topics.forEach((topic, erase) -> handle.execute(
                "INSERT INTO topic (name, erase) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET erase = excluded.erase",
                topic,
                erase)));
    }

    public List<String> markedForErasure() {
        return db.read(handle -> handle.createQuery("SELECT name FROM topic WHERE erase")
                .mapTo(String.class)
                .list());
    }

    public void erased(String topic) {
        db.write(handle -> handle.execute("DELETE FROM topic WHERE name = ?", topic));
    }

    /** @param limit empty where topics cost nothing, and are not counted */
    Claim claim(OptionalInt limit) {
        return new Claim(limit);
    }

    /** The topics of one commit. */
    final class Claim {
        private final OptionalInt limit;
        private final Set<String> seen = new HashSet<>();
        private final List<String> added = new ArrayList<>();
        private int existing = -1;

        private Claim(OptionalInt limit) {
            this.limit = limit;
        }

        void add(String topic) {
            if (limit.isEmpty() || !seen.add(topic) || isKnown(topic)) {
                return;
            }
            if (existing < 0) {
                existing = db.read(handle -> handle.createQuery("SELECT count(*) FROM topic")
                        .mapTo(int.class)
                        .one());
            }
            added.add(topic);
            if (existing + added.size() > limit.getAsInt()) {
                throw Failure.configuration(
                        "This poll would take the broker past " + limit.getAsInt()
                                + " topics (mom.maxTopics, or what fits in the heap of the embedded one), so nothing was sent.",
                        "Use one topic, as in mom.topicName=db.change.event.${watch}, and let subscribers choose"
                                + " groups with a selector on _ident.");
            }
        }

        void record(Handle handle) {
            added.forEach(topic -> handle.execute("INSERT INTO topic (name) VALUES (?) ON CONFLICT DO NOTHING", topic));
        }

        private boolean isKnown(String topic) {
            return db.read(handle -> handle.select("SELECT count(*) FROM topic WHERE name = ?", topic)
                            .mapTo(int.class)
                            .one()
                    > 0);
        }
    }
}
