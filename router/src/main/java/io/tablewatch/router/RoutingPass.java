package io.tablewatch.router;

import io.tablewatch.config.Failure;
import io.tablewatch.event.Change;
import io.tablewatch.event.Command;
import io.tablewatch.event.Destination;
import io.tablewatch.event.Routing;
import io.tablewatch.event.RowChange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Routes the changes of one commit to the watch's topic or its nodes, and to its taps. */
final class RoutingPass implements Routing.Pass {
    private static final Routing.Result NOWHERE = new Routing.Result.Placed(new int[0]);

    @FunctionalInterface
    private interface EventFor {
        Optional<Change> of(boolean partial, boolean snapshot);
    }

    /** What lasts from pass to pass. */
    record Books(Roster roster, Ledger ledger, Recheck recheck) {}

    private final Routes routes;
    private final String table;
    private final Roster roster;
    private final Ledger ledger;
    private final Recheck recheck;
    private final Command ifNoRows;
    private final Consumer<Routing.Delivery> out;
    private final Optional<SyncCondition> condition;
    private final Optional<Explanation> explanation;
    private final Judge judge;
    private final Outgoing outgoing;
    private final List<TapOutput> taps;

    /** The nodes that have been sent something. */
    private final BitSet greeted = new BitSet();

    /** A DROP is no change of a row, and the condition may read the very table that is gone. */
    private boolean dropping;

    private List<Destination> lastTopic = List.of();
    private Optional<String> fullPassUnder = Optional.empty();

    RoutingPass(
            Routes routes,
            Scope scope,
            Books books,
            Command ifNoRows,
            Optional<Consumer<String>> explain,
            Consumer<Routing.Delivery> out) {
        this.routes = routes;
        this.table = scope.table();
        this.roster = books.roster();
        this.ledger = books.ledger();
        this.recheck = books.recheck();
        this.ifNoRows = ifNoRows;
        this.out = out;
        condition =
                routes.watch().find(RouterKeys.SYNC_CONDITION).map(unused -> new SyncCondition(routes.watch(), scope));
        explanation = explain.map(lines -> new Explanation(scope.columns(), roster, lines));
        Judge.Witness witness = explanation.isPresent() ? explanation.get() : (router, nodes) -> {};
        judge = new Judge(routes.routers(), scope, roster, ledger.newcomers(), this::admits, witness);
        outgoing = new Outgoing(
                scope.columns(), !routes.routers().isEmpty() || !routes.taps().isEmpty());
        taps = routes.taps().stream()
                .map(tap -> new TapOutput(tap, routes.watch().name(), scope, outgoing, out))
                .toList();
    }

    @Override
    public void probe() {
        condition.ifPresent(SyncCondition::probe);
        judge.probe();
    }

    @Override
    public boolean concernsEveryGroup() {
        List<Optional<String>> basis = judge.placementBasis().toList();
        String fingerprint = basis.isEmpty()
                ? ""
                : DigestUtils.sha256Hex(
                        basis + roster.fingerprint() + routes.watch().find(RouterKeys.SYNC_CONDITION));
        if (ledger.hasNewcomers()
                || !fingerprint.equals(ledger.fingerprint())
                || (basis.contains(Optional.empty()) && recheck.isDue())) {
            fullPassUnder = Optional.of(fingerprint);
            ledger.beginFullPass();
            recheck.start();
        }
        return fullPassUnder.isPresent();
    }

    @Override
    public void routeTable(Command command) {
        var change = Change.ofTable(command, outgoing.columns());
        sendToTopic(change, false);
        sendToNodes(roster.reached(), (partial, snapshot) -> Optional.of(change), false);
    }

    @Override
    public Routing.Result route(Change change, boolean isEvent, int[] holders) {
        dropping = change.command() == Command.DROP;
        Routing.Result result = NOWHERE;
        if (routes.topic().isPresent()) {
            routeToTopic(change, isEvent);
        } else {
            try {
                result = routeToNodes(change, holders);
            } catch (Judge.Parking parking) {
                if (change.rows().stream().anyMatch(row -> row.before().isPresent())
                        && !ledger.newcomers().and(roster.partial()).isEmpty()) {
                    throw Failure.operation(
                            String.valueOf(parking.getMessage()),
                            "A filter's snapshot cannot leave a stored group out, so this one is not parked. Correct the rule.");
                }
                return new Routing.Result.Parked(String.valueOf(parking.getMessage()));
            }
        }
        if (!taps.isEmpty()) {
            admittedChanges(change).forEach(row -> taps.forEach(tap -> tap.add(row)));
        }
        return result;
    }

    @Override
    public byte[] end() {
        taps.forEach(TapOutput::flush);
        var end = Change.ofTable(ifNoRows, outgoing.columns());
        if (ledger.isOwedAnEnd(Ledger.TOPIC) && lastTopic.isEmpty()) {
            sendToTopic(end, false);
        }
        sendToNodes(
                ledger.newcomers()
                        .where(i -> !greeted.get(i)
                                && ledger.isOwedAnEnd(roster.node(i).id())),
                (partial, snapshot) -> Optional.of(end),
                false);
        // An empty snapshot takes everything back from a node that no router places rows at any more.
        ledger.departed()
                .flatMap(id -> roster.outside(id, routes.watch().name(), table, end).stream())
                .forEach(node -> out.accept(new Routing.Delivery(List.of(node), end, true, false)));
        fullPassUnder.ifPresent(fingerprint -> {
            ledger.endFullPass(fingerprint);
            recheck.end();
        });
        return ledger.close();
    }

    private void routeToTopic(Change change, boolean isEvent) {
        boolean isNew = ledger.isNewcomer(Ledger.TOPIC);
        if (isNew ? change.command() == Command.DELETE || change.command() == Command.DROP : !isEvent) {
            return;
        }
        Change seen = isNew && change.command() != Command.INSERT ? change.asNew() : change;
        if (condition.isEmpty()) {
            outgoing.whole(seen).ifPresent(event -> sendToTopic(event, false));
        } else {
            outgoing.event(seen, admittedChanges(seen).toList(), true, isNew)
                    .ifPresent(event -> sendToTopic(event, true));
        }
    }

    /** Every rule has run before anything is sent, so a group that is parked has sent nothing. */
    private Routing.Result routeToNodes(Change change, int[] holders) {
        List<Audience> before = new ArrayList<>(holders.length);
        for (int holder : holders) {
            before.add(ledger.audience(holder));
        }
        var verdicts = new ArrayList<Verdict>(holders.length);
        boolean concernsAnybody = false;
        for (RowChange row : change.rows()) {
            Verdict verdict = judge.judge(row, before.get(verdicts.size()));
            explanation.ifPresent(explaining -> explaining.tell(verdict));
            concernsAnybody |= verdict.concernsAnybody();
            verdicts.add(verdict);
        }
        if (concernsAnybody) {
            for (Views.View view : Views.of(verdicts)) {
                var rows = new ArrayList<RowChange>(view.rows().size());
                view.rows()
                        .forEach(i ->
                                verdicts.get(i).seenBy(view.nodes().first()).ifPresent(rows::add));
                sendToNodes(view.nodes(), (partial, snapshot) -> outgoing.event(change, rows, partial, snapshot), true);
            }
        }
        return placement(verdicts);
    }

    /** The current rows come first among a change's rows. */
    private Routing.Result placement(List<Verdict> verdicts) {
        int[] placement = new int[verdicts.size()];
        int length = 0;
        for (int i = 0; i < placement.length; i++) {
            placement[i] = ledger.numberOf(verdicts.get(i).after());
            length = placement[i] == 0 ? length : i + 1;
        }
        return new Routing.Result.Placed(Arrays.copyOf(placement, length));
    }

    private void sendToTopic(Change change, boolean partial) {
        routes.topic().ifPresent(template -> {
            String address = template.expand(routes.watch().name(), table, "", change);
            if (lastTopic.isEmpty() || !lastTopic.get(0).address().equals(address)) {
                lastTopic = List.of(Destination.topic(address));
            }
            out.accept(new Routing.Delivery(lastTopic, change, ledger.isNewcomer(Ledger.TOPIC), partial));
        });
    }

    /** Nodes that see the same rows may still differ in whether they are new, and in whether they get whole groups. */
    private void sendToNodes(Audience nodes, EventFor event, boolean ofGroup) {
        Audience newcomers =
                ledger.newcomers().size() == roster.reached().size() ? nodes : nodes.and(ledger.newcomers());
        Audience partly = ofGroup ? roster.partial() : Audience.NOBODY;
        Audience others = nodes.minus(newcomers);
        send(others.minus(partly), event, false, false);
        send(others.and(partly), event, false, true);
        send(newcomers.minus(partly), event, true, false);
        send(newcomers.and(partly), event, true, true);
    }

    private void send(Audience nodes, EventFor event, boolean snapshot, boolean partial) {
        Optional<Change> change = nodes.isEmpty() ? Optional.empty() : event.of(partial, snapshot);
        if (change.isPresent()) {
            out.accept(new Routing.Delivery(
                    roster.destinations(nodes, routes.watch().name(), table, change.get()),
                    change.get(),
                    snapshot,
                    partial));
            nodes.addTo(greeted);
        }
    }

    private Stream<RowChange> admittedChanges(Change change) {
        return change.rows().stream().filter(row -> !(row instanceof RowChange.Unchanged) && admits(RowEvent.of(row)));
    }

    private boolean admits(RowEvent event) {
        return condition.isEmpty() || dropping || condition.get().admits(event);
    }
}
