package io.tablewatch.daemon.run;

import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.DatabaseKeys;
import io.tablewatch.jdbc.Login;
import io.tablewatch.router.WatchRouting;
import io.tablewatch.state.Parcel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The databases of a plan. Watches and routers with the same login share one. */
public final class Databases implements AutoCloseable {
    private final Plan plan;
    private final Map<Login, Database> open = new HashMap<>();

    public Databases(Plan plan) {
        this.plan = plan;
    }

    public Database of(Login login) {
        return open.computeIfAbsent(login, Database::new);
    }

    /** @param explain if present, is told which rule sent which row where */
    public WatchRouting routing(WatchPlan watch, Optional<Consumer<String>> explain) {
        Database nodeSource = of(plan.nodeSource().orElse(watch.login()));
        return new WatchRouting(
                watch.routes(),
                new WatchRouting.Surroundings(
                        plan.topology(),
                        of(watch.login()),
                        nodeSource,
                        watch.watch().ignoreColumns(),
                        explain));
    }

    /** What follows the delivery of a watch's messages. Audits come first, since a post statement may not be repeatable. */
    List<Consumer<Parcel>> followUps(WatchPlan watch) {
        Duration timeout = watch.settings().get(DatabaseKeys.QUERY_TIMEOUT);
        var followUps = new ArrayList<Consumer<Parcel>>();
        watch.audits()
                .forEach((router, login) -> followUps.add(new AuditTable(
                        router, of(login), login.url().equals(watch.login().url()), timeout)));
        watch.postStatement().ifPresent(sql -> followUps.add(new PostStatement(sql, of(watch.login()), timeout)));
        return followUps;
    }

    /** Makes running polls fail soon. They lose nothing by it. */
    void cancelReads() {
        open.values().forEach(Database::cancelReads);
    }

    @Override
    public void close() {
        open.values().forEach(Database::close);
    }
}
