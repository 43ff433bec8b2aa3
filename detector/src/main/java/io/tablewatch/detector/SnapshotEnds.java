package io.tablewatch.detector;

import static java.util.Objects.requireNonNull;

import io.tablewatch.event.Change;
import io.tablewatch.event.Destination;
import io.tablewatch.event.Message;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Marks the last message of a snapshot for each destination. A message waits until another comes for that destination,
 * or the snapshot ends; destinations that still wait for the same one get it together.
 */
final class SnapshotEnds {
    record Waiting(Change change, Message.Marks marks) {}

    /** @param address where this message goes, which for one node or watch may differ from message to message */
    private record Latest(Destination address, Waiting message) {}

    @FunctionalInterface
    interface Sender {
        void send(List<Destination> destinations, Change change, Message.Marks marks);
    }

    private final Sender sender;
    /** By the node's name, which is empty for the watch's own topics. */
    private final Map<String, Latest> latest = new LinkedHashMap<>();

    SnapshotEnds(Sender sender) {
        this.sender = sender;
    }

    void add(List<Destination> destinations, Change change, Message.Marks marks) {
        var message = new Waiting(change, marks);
        var displaced = new ArrayList<Latest>(destinations.size());
        for (Destination destination : destinations) {
            Latest previous = latest.put(destination.name(), new Latest(destination, message));
            if (previous != null) {
                displaced.add(previous);
            }
        }
        send(displaced, Message.Snapshot.YES);
    }

    void end() {
        send(List.copyOf(latest.values()), Message.Snapshot.LAST);
    }

    private void send(List<Latest> due, Message.Snapshot mark) {
        if (due.size() == 1) {
            send(List.of(due.get(0).address()), due.get(0).message(), mark);
            return;
        }
        var together = new IdentityHashMap<Waiting, List<Destination>>();
        var order = new ArrayList<Waiting>();
        for (Latest each : due) {
            together.computeIfAbsent(each.message(), message -> {
                        order.add(message);
                        return new ArrayList<>();
                    })
                    .add(each.address());
        }
        order.forEach(message -> send(requireNonNull(together.get(message)), message, mark));
    }

    private void send(List<Destination> destinations, Waiting message, Message.Snapshot mark) {
        sender.send(destinations, message.change(), message.marks().in(mark));
    }
}
