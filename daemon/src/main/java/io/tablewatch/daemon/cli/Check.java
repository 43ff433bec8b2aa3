package io.tablewatch.daemon.cli;

import static java.util.stream.Collectors.joining;

import io.tablewatch.config.Failure;
import io.tablewatch.daemon.broker.BrokerAccess;
import io.tablewatch.daemon.broker.History;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.daemon.run.Databases;
import io.tablewatch.detector.Trial;
import io.tablewatch.event.Column;
import io.tablewatch.jdbc.DatabaseKeys;
import io.tablewatch.loader.LoaderKeys;
import io.tablewatch.loader.Target;
import io.tablewatch.publisher.Broker;
import io.tablewatch.publisher.Channel;
import io.tablewatch.publisher.Subscription;
import io.tablewatch.router.Link;
import io.tablewatch.router.NodeRouter;
import io.tablewatch.router.RouterType;
import io.tablewatch.router.WatchRouting;
import io.tablewatch.state.WatchState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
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
        try (var databases = new Databases(plan, watch -> WatchState.Shape.UNKNOWN)) {
            plan.watches().forEach(watch -> attempt(() -> describe(watch, databases)));
        }
        attempt(this::describeDelivery);
        if (plan.process().find(LoaderKeys.URL).isPresent()) {
            attempt(this::describeLoad);
        }
        if (exit == Exit.DONE) {
            terminal.say("No problems found.");
        }
        return exit;
    }

    private void describe(WatchPlan watch, Databases databases) {
        terminal.say("watch " + watch.name());
        line("database", watch.login());
        line("reads", watch.watch().query().written());
        var samples = new ArrayList<String>();
        WatchRouting routing = databases.routing(watch, Optional.of(samples::add));
        WatchState.Shape shape = Trial.run(watch.watch(), databases.of(watch.login()), routing);
        watch.postStatement().ifPresent(sql -> sql.bindNulls(shape.groupColumns()));
        line("table", shape.table());
        line("columns", described(shape.columns()));
        line("group", names(shape.groupColumns().stream(), "none: the whole result is one group"));
        line("row key", names(shape.columns().stream().filter(Column::key), "none"));
        line(
                "polls",
                watch.schedule()
                        + watch.after().map(other -> ", after " + other).orElse("")
                        + watch.alertTopic()
                                .map(topic -> ", on a message to " + topic)
                                .orElse(""));
        watch.routes().topic().ifPresent(topic -> line("topic", topic.toString().replace("${watch}", watch.name())));
        if (!watch.channel().name().equals(Channel.DEFAULT)) {
            line("channel", watch.channel().name() + (watch.channel().enabled() ? "" : ", disabled"));
        }
        watch.routes().routers().forEach(this::describe);
        routing.pipelines()
                .forEach(pipeline -> line(
                        "sends",
                        pipeline.table() + ": " + described(pipeline.columns()) + "; key: "
                                + names(pipeline.columns().stream().filter(Column::key), "none")));
        samples.forEach(sample -> line("sample", sample));
        watch.routes().taps().stream()
                .filter(tap -> tap.type() == RouterType.XML)
                .forEach(tap -> line("router", tap.name() + ": xml to " + tap.template()));
        watch.audits().forEach((router, login) -> {
            line("router", router + ": audit in " + login);
            databases
                    .of(login)
                    .write(watch.settings().get(DatabaseKeys.QUERY_TIMEOUT))
                    .close();
        });
    }

    private void describe(NodeRouter router) {
        Link link = plan.topology().linkOf(router.targetGroup());
        long nodes = plan.topology().nodes().current().stream()
                .filter(node -> node.enabled() && node.isIn(router.targetGroup()))
                .count();
        line("router", router.name() + ": " + router);
        line("", "%s; %s nodes; %s".formatted(router.places() ? "placement" : "filter", nodes, link));
    }

    private void describeDelivery() {
        terminal.say("delivery");
        line("state", plan.isDurable() ? plan.stateDirectory() : "forgotten at exit");
        switch (plan.output()) {
            case STDOUT -> line("to", "standard output");
            case EMBEDDED -> {
                BrokerAccess.tls(plan.process());
                line("to", "the embedded broker, " + BrokerAccess.describe(plan));
            }
            case EXTERNAL -> {
                Broker broker = Broker.external(plan.process());
                line("to", broker);
                broker.connect().close();
            }
        }
        if (plan.output() != Plan.Output.STDOUT) {
            List<Subscription> kept = History.isKept(plan)
                    ? List.of(new Subscription(History.NAME, plan.allTopics().get(0)))
                    : plan.subscriptions();
            kept.forEach(subscription -> line("keeps", subscription.topic() + " for " + subscription.name()));
            if (kept.isEmpty() && plan.hasTopics()) {
                line("keeps", "nothing for a consumer that has not subscribed yet; see mom.subscriptions");
            }
        }
    }

    private void describeLoad() {
        terminal.say("load");
        line("from", String.join(" or ", Load.subscriptions(plan)));
        try (var target = new Target(plan.process(), plan.loadFilters())) {
            line("into", target);
            target.begin().close();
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
        terminal.say("  %-9s %s".formatted(label, EventText.printable(value.toString())));
    }

    private static String names(Stream<Column> columns, String ifNone) {
        return StringUtils.defaultIfEmpty(columns.map(Column::name).collect(joining(", ")), ifNone);
    }

    private static String described(List<Column> columns) {
        return columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", "));
    }
}
