package io.tablewatch.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tablewatch.config.Secrets;
import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.run.Engine;
import io.tablewatch.detector.Outcome;
import io.tablewatch.testkit.DatabaseKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/**
 * Prints what each kind of rule adds to a first load into the outbox, with 5 nodes and with 5,000. Each row goes to one
 * node. The cases take turns in one JVM, after a round to warm up; figures are medians.
 */
public final class RoutingBenchmark {
    private static final int ROUNDS = 3;
    private static final int[] NODES = {5, 5_000};
    /** A subselect costs by the nodes for each distinct value, so it gets a smaller share of them. */
    private static final int DISTINCT_FOR_SUBSELECT = 100;

    private static final Map<String, String> RULES = new LinkedHashMap<>();

    static {
        RULES.put("column", "STORE=:EXTERNAL_ID");
        RULES.put(
                "lookuptable",
                "LOOKUP_TABLE=brand_%1$s KEY_COLUMN=STORE LOOKUP_KEY_COLUMN=brand EXTERNAL_ID_COLUMN=store");
        RULES.put("subselect", "c.external_id IN (SELECT store FROM brand_%1$s WHERE brand = :BRAND)");
        RULES.put("bsh", "\"n\" + STORE");
    }

    private record Case(String type, int nodes) {}

    private RoutingBenchmark() {}

    /** Argument: the number of rows. */
    public static void main(String[] arguments) throws IOException {
        int rows = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1_000_000;
        Path directory = Files.createTempDirectory("tablewatch-bench-");
        var table = SampleTable.create(DatabaseKind.POSTGRESQL, directory, rows);
        var times = new LinkedHashMap<Case, List<Double>>();
        times.put(new Case("none", NODES[0]), new ArrayList<>());
        RULES.keySet()
                .forEach(type ->
                        IntStream.of(NODES).forEach(nodes -> times.put(new Case(type, nodes), new ArrayList<>())));
        for (int nodes : NODES) {
            table.database()
                    .execute(
                            "CREATE TABLE brand_%1$s AS SELECT n AS brand, n::text AS store FROM generate_series(0, %1$s - 1) n"
                                    .formatted(nodes));
        }
        for (int round = 0; round <= ROUNDS; round++) {
            for (Map.Entry<Case, List<Double>> each : times.entrySet()) {
                each.getValue().add(firstLoad(table, each.getKey(), directory));
            }
        }
        PathUtils.deleteDirectory(directory);

        ToDoubleFunction<Case> median = of ->
                requireNonNull(times.get(of)).stream().skip(1).sorted().toList().get(ROUNDS / 2);
        double unrouted = median.applyAsDouble(new Case("none", NODES[0]));
        System.out.printf(
                Locale.ROOT, "postgresql, %,d rows: a first load with no router takes %,.0f ms%n", rows, unrouted);
        System.out.printf("  %-12s %10s %12s %12s%n", "router", "5 nodes", "5,000 nodes", "5,000 : 5");
        for (String type : RULES.keySet()) {
            double few = median.applyAsDouble(new Case(type, NODES[0]));
            double many = median.applyAsDouble(new Case(type, NODES[1]));
            System.out.printf(
                    Locale.ROOT,
                    "  %-12s %8.2f x %10.2f x %10.2f x%n",
                    type,
                    few / unrouted,
                    many / unrouted,
                    many / few);
        }
        System.exit(0);
    }

    /** Returns milliseconds. */
    private static double firstLoad(SampleTable table, Case routed, Path directory) throws IOException {
        String lines = table.database().properties()
                + """
                mom.url=stdout
                state.durable=false
                mom.topicName=db.change.event.sample
                changeDetector.groupColName=id
                changeDetector.detectStatement=SELECT *, MOD(id, %s) AS store, MOD(id, %s) AS brand FROM sample
                """.formatted(routed.nodes(), Math.min(routed.nodes(), DISTINCT_FOR_SUBSELECT));
        String rule = RULES.get(routed.type());
        if (rule != null) {
            lines += "router.r.targetGroup=store\nrouter.r.type=" + routed.type() + "\nrouter.r.expression="
                    + rule.formatted(routed.nodes()) + "\n"
                    + IntStream.range(0, routed.nodes())
                            .mapToObj("node.n%1$s.group=store\nnode.n%1$s.externalId=%1$s\n"::formatted)
                            .collect(joining());
        }
        Plan plan = Plan.read(Files.writeString(directory.resolve("bench.properties"), lines), Map.of(), new Secrets());
        try (Engine engine = Engine.open(plan, new Secrets(), OutputStream.nullOutputStream())) {
            long start = System.nanoTime();
            Outcome outcome = engine.poll(plan.watches().get(0)).run();
            if (!outcome.equals(new Outcome.Completed(table.rows(), table.rows(), 0))) {
                throw new IllegalStateException(routed + " gave " + outcome);
            }
            return (System.nanoTime() - start) / 1e6;
        }
    }
}
