package io.tablewatch.daemon.plan;

import static java.util.stream.Collectors.joining;

import io.tablewatch.config.Config;
import io.tablewatch.config.Failure;
import io.tablewatch.config.Problems;
import io.tablewatch.config.Secrets;
import io.tablewatch.config.Settings;
import io.tablewatch.detector.DetectorKeys;
import io.tablewatch.jdbc.DatabaseKeys;
import io.tablewatch.jdbc.Login;
import io.tablewatch.publisher.Channel;
import io.tablewatch.publisher.PublisherKeys;
import io.tablewatch.publisher.Subscription;
import io.tablewatch.router.Routes;
import io.tablewatch.router.Topology;
import io.tablewatch.state.StateKeys;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * A file, checked as far as that is possible without a connection. Every command starts from one.
 *
 * @param watches each behind the one that it polls after
 * @param allTopics wildcard addresses that cover the topics of all watches
 */
public record Plan(
        Settings process,
        Path stateDirectory,
        Output output,
        Topology topology,
        List<WatchPlan> watches,
        List<String> allTopics,
        List<Subscription> subscriptions,
        List<Settings> loadFilters) {

    public enum Output {
        EMBEDDED,
        EXTERNAL,
        STDOUT
    }

    /** @throws Failure with all the problems of the file */
    public static Plan read(Path file, Map<String, String> environment, Secrets secrets) {
        Plan plan = readForTarget(file, environment, secrets);
        if (plan.watches().isEmpty()) {
            throw plan.process()
                    .failure(
                            DetectorKeys.DETECT_STATEMENT,
                            "is missing.",
                            "Give a SELECT to watch, or a changeDetector.table.");
        }
        return plan;
    }

    /** The same, for a file that may have no watch. */
    public static Plan readForTarget(Path file, Map<String, String> environment, Secrets secrets) {
        Config config = Keys.reader(environment, secrets).read(file);
        Settings process = config.process();
        var problems = new Problems();
        var topology = new Topology(config);
        List<WatchPlan> watches = problems.each(config.watches(), settings -> WatchPlan.of(settings, config, topology));
        problems.throwIfAny();
        var groupColumns = new LinkedHashMap<Routes, OptionalInt>();
        watches.forEach(watch -> groupColumns.put(watch.routes(), watch.groupColumns()));
        topology.refuseOverlaps(groupColumns);

        Output output = switch (process.get(PublisherKeys.URL).toLowerCase(Locale.ROOT)) {
            case "embedded" -> Output.EMBEDDED;
            case "stdout" -> Output.STDOUT;
            default -> Output.EXTERNAL;
        };
        if (output == Output.EMBEDDED
                && !process.get(DaemonKeys.BROKER_HOST).matches("(?i)localhost|127(\\.\\d+){3}|\\[[0:]+1]")
                && process.find(PublisherKeys.PASSWORD).isEmpty()) {
            throw process.failure(
                    DaemonKeys.BROKER_HOST,
                    "lets other machines reach the embedded broker, but mom.password is not set.",
                    "Set it, and broker.tls.keyStore too if the network is not yours.");
        }
        List<String> allTopics = topology.covering(List.copyOf(groupColumns.keySet()));
        Path directory = process.find(StateKeys.DIR).orElseGet(() -> Path.of(file.getFileName() + ".state"));
        return new Plan(
                process,
                process.resolve(directory),
                output,
                topology,
                ordered(watches),
                allTopics,
                Subscription.configured(process, allTopics),
                config.members("loadfilter"));
    }

    /** The watch of that name; a file with one watch needs none. */
    public WatchPlan watch(Optional<String> name) {
        return watches.stream()
                .filter(watch -> name.map(watch.name()::equalsIgnoreCase).orElse(watches.size() == 1))
                .findFirst()
                .orElseThrow(() -> Failure.configuration(
                        name.map(given -> "The file has no watch named " + given + ".")
                                .orElse("The file has several watches."),
                        watches.stream().map(WatchPlan::name).collect(joining(", ", "Name one of: ", "."))));
    }

    /** The channels that have watches. */
    public Map<Channel, List<WatchPlan>> channels() {
        return watches.stream()
                .collect(Collectors.groupingBy(WatchPlan::channel, LinkedHashMap::new, Collectors.toList()));
    }

    /** Whether anything is sent that no node's subscription keeps. */
    public boolean hasTopics() {
        return watches.stream()
                .anyMatch(watch -> watch.routes().topics().findAny().isPresent());
    }

    /** Where {@code nodes.statement} runs; if empty, on each routed watch's own database. */
    public Optional<Login> nodeSource() {
        return process.find(DatabaseKeys.URL)
                .filter(unused -> topology.nodes().areSelected())
                .map(unused -> Login.of(process));
    }

    public boolean isDurable() {
        return process.get(StateKeys.DURABLE);
    }

    private static List<WatchPlan> ordered(List<WatchPlan> watches) {
        var ordered = new ArrayList<>(
                watches.stream().filter(watch -> watch.after().isEmpty()).toList());
        for (int i = 0; i < ordered.size(); i++) {
            WatchPlan earlier = ordered.get(i);
            watches.stream().filter(watch -> watch.follows(earlier)).forEach(ordered::add);
        }
        for (WatchPlan watch : watches) {
            if (watch.after().isPresent() && !ordered.contains(watch)) {
                throw watch.settings()
                        .failure(
                                DaemonKeys.AFTER,
                                "leads to no watch that polls by itself.",
                                "Name another watch, and make no circle.");
            }
        }
        return List.copyOf(ordered);
    }
}
