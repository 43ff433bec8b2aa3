package io.tablewatch.state;

import io.tablewatch.event.Change;
import io.tablewatch.event.Column;
import io.tablewatch.event.Command;
import io.tablewatch.event.Destination;
import io.tablewatch.event.Message;
import io.tablewatch.event.Packer;
import io.tablewatch.event.Row;
import io.tablewatch.event.RowChange;
import io.tablewatch.event.Unpacker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The stored form of a parcel. Messages keep their rows packed and share their columns and destinations, which takes about a tenth of
 * the space of the XML. Enum constants are stored as their positions in the lists below.
 */
final class ParcelCodec {
    private static final int MAX_MESSAGES = 1_000;
    private static final int MAX_BYTES = 1 << 20;

    private static final List<Command> COMMANDS =
            List.of(Command.CREATE, Command.ALTER, Command.INSERT, Command.UPDATE, Command.DELETE, Command.DROP);
    private static final List<Message.Snapshot> SNAPSHOTS =
            List.of(Message.Snapshot.NO, Message.Snapshot.YES, Message.Snapshot.LAST);

    private static final List<Destination.Kind> KINDS = List.of(
            Destination.Kind.TOPIC,
            Destination.Kind.NODE_TOPIC,
            Destination.Kind.NODE_QUEUE,
            Destination.Kind.BATCH_XML,
            Destination.Kind.AUDIT);

    private static final int UNCHANGED = 0;
    private static final int ADDED = 1;
    private static final int REMOVED = 2;
    private static final int UPDATED = 3;

    private ParcelCodec() {}

    static final class Writer {
        private final Message.Origin origin;
        private final Packer out = new Packer();
        private final List<List<Column>> layouts = new ArrayList<>();
        private final Map<List<Destination>, Integer> audiences = new HashMap<>();
        private int count;

        Writer(Message.Origin origin, long firstSequence) {
            this.origin = origin;
            out.string(UUID.randomUUID().toString())
                    .number(firstSequence)
                    .string(origin.watch())
                    .string(origin.table())
                    .string(Json.write(origin.groupColumns()))
                    .string(origin.epoch())
                    .number(origin.detectedAt().toEpochMilli());
        }

        boolean accepts(Message.Origin other) {
            return count < MAX_MESSAGES && out.size() < MAX_BYTES && origin.equals(other);
        }

        /** Returns how many bytes the message took. */
        int add(List<Destination> destinations, Change change, Message.Marks marks) {
            int start = out.size();
            count++;
            addDestinations(destinations);
            out.number(SNAPSHOTS.indexOf(marks.snapshot()))
                    .number(marks.partial() ? 1 : 0)
                    .number(marks.part())
                    .number(marks.parts());
            out.number(COMMANDS.indexOf(change.command()));
            addColumns(change.columns());
            out.row(change.group()).number(change.rows().size());
            change.rows().forEach(this::addRow);
            return out.size() - start;
        }

        int count() {
            return count;
        }

        byte[] toByteArray() {
            return out.toByteArray();
        }

        /** The number of the list, followed by the list itself the first time. */
        private void addColumns(List<Column> columns) {
            int known = layouts.indexOf(columns);
            if (known >= 0) {
                out.number(known);
            } else {
                out.number(layouts.size()).string(Json.write(columns));
                layouts.add(columns);
            }
        }

        /** Likewise. */
        private void addDestinations(List<Destination> destinations) {
            Integer known = audiences.putIfAbsent(destinations, audiences.size());
            if (known != null) {
                out.number(known);
                return;
            }
            out.number(audiences.size() - 1).number(destinations.size());
            for (Destination to : destinations) {
                out.number(KINDS.indexOf(to.kind()))
                        .string(to.name())
                        .string(to.address())
                        .string(to.subscribed());
            }
        }

        private void addRow(RowChange change) {
            if (change instanceof RowChange.Unchanged unchanged) {
                out.number(UNCHANGED).row(unchanged.row());
            } else if (change instanceof RowChange.Added added) {
                out.number(ADDED).row(added.row());
            } else if (change instanceof RowChange.Removed removed) {
                out.number(REMOVED).row(removed.old());
            } else if (change instanceof RowChange.Updated updated) {
                out.number(UPDATED).row(updated.old()).row(updated.row());
            }
        }
    }

    static Parcel read(long position, byte[] body) {
        var in = new Unpacker(body);
        String token = in.string();
        long sequence = in.number();
        var origin = new Message.Origin(
                in.string(), in.string(), columns(in), in.string(), Instant.ofEpochMilli(in.number()));
        var layouts = new ArrayList<List<Column>>();
        var audiences = new ArrayList<List<Destination>>();
        var messages = new ArrayList<Message>();
        while (in.hasMore()) {
            List<Destination> destinations = destinations(in, audiences);
            var marks = new Message.Marks(
                    SNAPSHOTS.get(in.smallNumber()), in.number() == 1, in.smallNumber(), in.smallNumber());
            messages.add(new Message(
                    token + "-" + messages.size(), sequence++, origin, destinations, change(in, layouts), marks));
        }
        return new Parcel(position, token, origin, messages);
    }

    private static List<Destination> destinations(Unpacker in, List<List<Destination>> audiences) {
        int audience = in.smallNumber();
        if (audience == audiences.size()) {
            var destinations = new ArrayList<Destination>();
            for (int left = in.smallNumber(); left > 0; left--) {
                destinations.add(new Destination(KINDS.get(in.smallNumber()), in.string(), in.string(), in.string()));
            }
            audiences.add(destinations);
        }
        return audiences.get(audience);
    }

    private static Change change(Unpacker in, List<List<Column>> layouts) {
        Command command = COMMANDS.get(in.smallNumber());
        int layout = in.smallNumber();
        if (layout == layouts.size()) {
            layouts.add(columns(in));
        }
        Row group = in.row();
        var rows = new ArrayList<RowChange>();
        for (int left = in.smallNumber(); left > 0; left--) {
            rows.add(
                    switch (in.smallNumber()) {
                        case UNCHANGED -> new RowChange.Unchanged(in.row());
                        case ADDED -> new RowChange.Added(in.row());
                        case REMOVED -> new RowChange.Removed(in.row());
                        default -> new RowChange.Updated(in.row(), in.row());
                    });
        }
        return new Change(command, layouts.get(layout), group, rows);
    }

    private static List<Column> columns(Unpacker in) {
        return List.of(Json.read(in.string(), Column[].class));
    }
}
