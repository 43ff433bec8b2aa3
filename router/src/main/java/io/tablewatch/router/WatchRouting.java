package io.tablewatch.router;

import io.tablewatch.event.Column;
import io.tablewatch.event.Routing;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routing of one watch. It keeps its roster and ledger from pass to pass, so that a quiet poll rebuilds neither. */
public final class WatchRouting implements Routing<Supplier<Transaction>> {
    /**
     * What a watch's routing needs to know of its surroundings.
     *
     * @param nodeSource where {@code nodes.statement} runs
     * @param explain if present, is told which rule sent which row where
     */
    public record Surroundings(
            Topology topology,
            Database source,
            Database nodeSource,
            List<String> ignoredColumns,
            Optional<Consumer<String>> explain) {}

    private static final Logger LOG = LoggerFactory.getLogger(WatchRouting.class);

    private final Routes routes;
    private final Surroundings surroundings;
    private final Recheck recheck = new Recheck();
    private List<Column> columns = List.of();
    private @Nullable Roster roster;
    private @Nullable Ledger ledger;

    public WatchRouting(Routes routes, Surroundings surroundings) {
        this.routes = routes;
        this.surroundings = surroundings;
    }

    @Override
    public boolean usesSource() {
        return hasCondition() || routes.routers().stream().anyMatch(NodeRouter::usesSource);
    }

    @Override
    public void prepare() {
        if (!routes.routers().isEmpty()) {
            surroundings.topology().nodes().refresh(surroundings.nodeSource());
        }
    }

    @Override
    public Pass begin(Supplier<Transaction> source, Occasion occasion, Consumer<Delivery> out) {
        var scope = new Scope(
                occasion.table(), occasion.columns(), surroundings.ignoredColumns(), surroundings.source(), source);
        if (!occasion.columns().equals(columns)) {
            columns = occasion.columns();
            routes.routers().forEach(router -> router.adaptTo(scope));
            roster = null;
        }
        List<Node> nodes = surroundings.topology().nodes().current();
        if (roster == null || !roster.isOf(nodes)) {
            roster = new Roster(nodes, routes.routers(), surroundings.topology()::linkOf, hasCondition());
            routes.routers().stream()
                    .filter(router -> nodes.stream().noneMatch(node -> node.isIn(router.targetGroup())))
                    .forEach(router -> LOG.warn(
                            "The router {} sends to the group {}, which has no node.",
                            router.name(),
                            router.targetGroup()));
        }
        if (ledger == null
                || !ledger.isOf(occasion.memory(), roster)
                || occasion.resendTo().isPresent()) {
            ledger = new Ledger(
                    occasion.memory(),
                    roster,
                    routes.topic()
                            .map(unused -> "topic"
                                    + routes.watch()
                                            .find(RouterKeys.SYNC_CONDITION)
                                            .map(DigestUtils::sha256Hex)
                                            .orElse("")),
                    occasion.resendTo().orElse(nobody -> false));
        }

        return new RoutingPass(
                routes,
                scope,
                new RoutingPass.Books(roster, ledger, recheck),
                occasion.ifNoRows(),
                surroundings.explain(),
                out);
    }

    private boolean hasCondition() {
        return routes.watch().find(RouterKeys.SYNC_CONDITION).isPresent();
    }
}
