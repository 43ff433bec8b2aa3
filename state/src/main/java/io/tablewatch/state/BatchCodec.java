package io.tablewatch.state;

import io.tablewatch.event.Change;
import io.tablewatch.event.Column;
import io.tablewatch.event.Command;
import io.tablewatch.event.Message;
import io.tablewatch.event.Packer;
import io.tablewatch.event.Row;
import io.tablewatch.event.RowChange;
import io.tablewatch.event.Unpacker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The stored form of a batch. Messages keep their rows packed and share their columns, which takes about a tenth of
 * the space of the XML. Enum constants are stored as their positions in the lists below.
 */
final class BatchCodec {
    private static final int MAX_MESSAGES = 1_000;
    private static final int MAX_BYTES = 1 << 20;

    private static final List<Command> COMMANDS =
            List.of(Command.CREATE, Command.ALTER, Command.INSERT, Command.UPDATE, Command.DELETE, Command.DROP);
    private static final List<Message.Snapshot> SNAPSHOTS =
            List.of(Message.Snapshot.NO, Message.Snapshot.YES, Message.Snapshot.LAST);

    private static final int UNCHANGED = 0;
    private static final int ADDED = 1;
    private static final int REMOVED = 2;
    private static final int UPDATED = 3;

    private BatchCodec() {}

    static final class Writer {
        private final Message.Origin origin;
        private final Packer out = new Packer();
        private final List<List<Column>> layouts = new ArrayList<>();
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
        int add(String topic, Change change, Message.Snapshot snapshot, Message.Part part) {
            int start = out.size();
            count++;
            out.string(topic)
                    .number(SNAPSHOTS.indexOf(snapshot))
                    .number(part.number())
                    .number(part.count());
            out.number(COMMANDS.indexOf(change.command()));
            addColumns(change.columns());
            out.row(change.group()).number(change.rows().size());
            change.rows().forEach(this::addRow);
            return out.size() - start;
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

    static Batch read(long position, byte[] body) {
        var in = new Unpacker(body);
        String token = in.string();
        long sequence = in.number();
        var origin = new Message.Origin(
                in.string(), in.string(), columns(in), in.string(), Instant.ofEpochMilli(in.number()));
        var layouts = new ArrayList<List<Column>>();
        var messages = new ArrayList<Message>();
        while (in.hasMore()) {
            String topic = in.string();
            Message.Snapshot snapshot = SNAPSHOTS.get(in.smallNumber());
            var part = new Message.Part(in.smallNumber(), in.smallNumber());
            Change change = change(in, layouts);
            messages.add(new Message(token + "-" + messages.size(), sequence++, origin, topic, change, snapshot, part));
        }
        return new Batch(position, token, origin, messages);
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
