package io.tablewatch.router;

import io.tablewatch.event.Packer;
import io.tablewatch.event.Unpacker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the routing stores with a group: for each row the number of its recipients, and the tapes of the pipelines that
 * remember. Rows at the end that have neither take no room.
 */
final class Notes {
    static final Note BLANK = new Note(0, List.of());

    /**
     * @param pipeline its fingerprint
     * @param isCurrent false if the row has changed since, so that this tells only what was last sent for it
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Tape(long pipeline, boolean isCurrent, byte[] outcomes) {}

    /** @param recipients as the {@link Ledger} numbers them */
    record Note(int recipients, List<Tape> tapes) {}

    private Notes() {}

    /** The note of each old row, given by its position; a blank one for -1. */
    static List<Note> read(byte[] packed, int[] positions) {
        var stored = new ArrayList<Note>();
        for (var in = new Unpacker(packed); in.hasMore(); ) {
            long header = in.number();
            List<Tape> tapes = header % 2 == 0
                    ? List.of()
                    : IntStream.range(0, in.smallNumber())
                            .mapToObj(i -> {
                                long id = in.number();
                                return new Tape(id >> 1, id % 2 == 1, in.block());
                            })
                            .toList();
            stored.add(new Note((int) (header >> 1), tapes));
        }
        var notes = new ArrayList<Note>(positions.length);
        for (int position : positions) {
            notes.add(position >= 0 && position < stored.size() ? stored.get(position) : BLANK);
        }
        return notes;
    }

    static byte[] pack(List<Note> notes) {
        var out = new Packer(notes.size());
        int length = 0;
        for (Note note : notes) {
            out.number(2L * note.recipients() + (note.tapes().isEmpty() ? 0 : 1));
            if (!note.tapes().isEmpty()) {
                out.number(note.tapes().size());
                note.tapes()
                        .forEach(tape -> out.number(2 * tape.pipeline() + (tape.isCurrent() ? 1 : 0))
                                .block(tape.outcomes()));
            }
            length = note.recipients() == 0 && note.tapes().isEmpty() ? length : out.size();
        }
        return Arrays.copyOf(out.array(), length);
    }
}
