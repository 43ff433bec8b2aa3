package io.tablewatch.daemon.plan;

import io.tablewatch.config.Problems;
import io.tablewatch.config.Settings;
import io.tablewatch.detector.Watch;
import io.tablewatch.event.Command;
import io.tablewatch.jdbc.GroupSql;
import io.tablewatch.jdbc.Login;
import io.tablewatch.publisher.Publication;
import io.tablewatch.publisher.PublisherKeys;
import io.tablewatch.router.TopicRouting;
import java.util.Optional;

/** Everything that the file says about one watch. */
public record WatchPlan(
        Watch watch,
        Login login,
        Schedule schedule,
        Optional<String> after,
        Optional<String> alertTopic,
        TopicRouting routing,
        Publication publication,
        Optional<GroupSql> postStatement) {

    static WatchPlan of(Settings settings) {
        var problems = new Problems();
        Optional<Login> login = problems.attempt(() -> Login.of(settings));
        Optional<Watch> read = problems.attempt(() -> Watch.of(settings));
        problems.throwIfAny();

        Watch watch = read.orElseThrow();
        var routing = TopicRouting.of(
                settings,
                watch.query() instanceof Watch.Query.Select
                        && !watch.groupColumns().isEmpty());
        var publication = Publication.of(settings);
        if (publication.erasing().contains(Command.DELETE)
                && !routing.template().isPerGroup()) {
            throw settings.failure(
                    PublisherKeys.ERASE_ON_DELETE,
                    "would erase the topic that all groups of the watch " + watch.name() + " share.",
                    "Put ${groupColValue} in mom.topicName, or turn this off.");
        }
        if (settings.find(DaemonKeys.ALERT_TOPIC).isPresent()
                && settings.get(PublisherKeys.URL).equalsIgnoreCase("stdout")) {
            throw settings.failure(
                    DaemonKeys.ALERT_TOPIC, "needs a broker, but mom.url is stdout.", "Remove one of the two.");
        }
        return new WatchPlan(
                watch,
                login.orElseThrow(),
                Schedule.of(settings),
                settings.find(DaemonKeys.AFTER),
                settings.find(DaemonKeys.ALERT_TOPIC),
                routing,
                publication,
                settings.find(DaemonKeys.POST_STATEMENT).map(GroupSql::new));
    }

    public String name() {
        return watch.name();
    }

    public Settings settings() {
        return watch.settings();
    }

    public boolean follows(WatchPlan other) {
        return after.filter(other.name()::equalsIgnoreCase).isPresent();
    }
}
