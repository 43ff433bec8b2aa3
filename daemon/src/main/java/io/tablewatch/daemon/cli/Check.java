package io.tablewatch.daemon.cli;

import static java.util.stream.Collectors.joining;

import io.tablewatch.config.Failure;
import io.tablewatch.daemon.broker.BrokerAccess;
import io.tablewatch.daemon.broker.History;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.daemon.run.Resources;
import io.tablewatch.detector.Poll;
import io.tablewatch.event.Column;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.Login;
import io.tablewatch.publisher.Broker;
import io.tablewatch.publisher.Subscription;
import io.tablewatch.state.WatchState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** {@code check}: tries what a plan connects to, prints what it would do, and writes nothing. */
final class Check {
    private final Plan plan;
    private final Terminal terminal;
    private final Set<String> reported = new HashSet<>();
    private int exit = Exit.DONE;

    Check(Plan plan, Terminal terminal) {
        this.plan = plan;
        this.terminal = terminal;
    }

    int run() {
        try (var resources = new Resources()) {
            var databases = new HashMap<Login, Database>();
            for (WatchPlan watch : plan.watches()) {
                Database database =
                        databases.computeIfAbsent(watch.login(), login -> resources.add(new Database(login)));
                attempt(() -> describe(watch, database));
            }
        }
        attempt(this::describeDelivery);
        if (exit == Exit.DONE) {
            terminal.say("No problems found.");
        }
        return exit;
    }

    private void describe(WatchPlan watch, Database database) {
        terminal.say("watch " + watch.name());
        line("database", watch.login());
        line("reads", watch.watch().query().written());
        WatchState.Shape shape = Poll.check(watch.watch(), database);
        watch.postStatement().ifPresent(sql -> sql.bindNulls(shape.groupColumns()));
        line("table", shape.table());
        line(
                "columns",
                shape.columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(joining(", ")));
        line("group", names(shape.groupColumns().stream(), "none: the whole result is one group"));
        line("row key", names(shape.columns().stream().filter(Column::key), "none"));
        line(
                "polls",
                watch.schedule()
                        + watch.after().map(other -> ", after " + other).orElse("")
                        + watch.alertTopic()
                                .map(topic -> ", on a message to " + topic)
                                .orElse(""));
        line("topic", watch.routing().template().toString().replace("${watch}", watch.name()));
    }

    private void describeDelivery() {
        terminal.say("delivery");
        line("state", plan.isDurable() ? plan.stateDirectory() : "forgotten at exit");
        switch (plan.output()) {
            case STDOUT -> line("to", "standard output");
            case EMBEDDED -> line("to", "the embedded broker, " + BrokerAccess.describe(plan));
            case EXTERNAL -> {
                Broker broker = Broker.external(plan.process());
                line("to", broker);
                broker.connect().close();
            }
        }
        if (plan.output() != Plan.Output.STDOUT) {
            List<Subscription> kept = History.orConfigured(plan);
            kept.forEach(subscription -> line("keeps", subscription.topic() + " for " + subscription.name()));
            if (kept.isEmpty()) {
                line("keeps", "nothing for a consumer that has not subscribed yet; see mom.subscriptions");
            }
        }
    }

    /** Watches that share a database share its problems, which are told once. */
    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (Failure failure) {
            if (reported.add(String.valueOf(failure.getMessage()))) {
                exit = Math.max(exit, Exit.reporting(failure));
            }
        }
    }

    private void line(String label, Object value) {
        terminal.say("  %-9s %s".formatted(label, value));
    }

    private static String names(Stream<Column> columns, String ifNone) {
        return StringUtils.defaultIfEmpty(columns.map(Column::name).collect(joining(", ")), ifNone);
    }
}
