package io.tablewatch.daemon.run;

import io.tablewatch.daemon.plan.Plan;
import io.tablewatch.daemon.plan.WatchPlan;
import io.tablewatch.detector.Trial;
import io.tablewatch.jdbc.Database;
import io.tablewatch.jdbc.DatabaseKeys;
import io.tablewatch.jdbc.Login;
import io.tablewatch.router.WatchRouting;
import io.tablewatch.router.transform.Model;
import io.tablewatch.router.transform.Transforms;
import io.tablewatch.state.Parcel;
import io.tablewatch.state.WatchState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** The databases of a plan. Watches and routers with the same login share one. */
public final class Databases implements Transforms.Surroundings, AutoCloseable {
    private final Plan plan;
    private final Function<String, WatchState.Shape> stored;
    private final Map<Login, Database> open = new ConcurrentHashMap<>();

    /** @param stored what a watch read when it was last polled */
    public Databases(Plan plan, Function<String, WatchState.Shape> stored) {
        this.plan = plan;
        this.stored = stored;
    }

    @Override
    public Database of(Login login) {
        return open.computeIfAbsent(login, Database::new);
    }

    @Override
    public Optional<Model> sourceOf(String name) {
        WatchPlan watch = plan.watch(Optional.of(name));
        return Optional.of(stored.apply(name))
                .filter(shape -> !shape.columns().isEmpty())
                .or(() -> Trial.describe(watch.watch(), of(watch.login())))
                .map(shape -> watch.routes().sourceOf(shape.table(), shape.columns(), shape.groupColumns()));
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
                        this,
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
