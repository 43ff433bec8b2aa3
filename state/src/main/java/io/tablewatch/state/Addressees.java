package io.tablewatch.state;

import io.tablewatch.event.Destination;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The lists of destinations that one commit sends to. A router hands over the same list again and again, so each is
 * packed, and counted against the limit on topics, once. Also finds the last message of each destination's snapshot.
 */
final class Addressees {
    private static final int MAX_KEPT = 20_000;

    static final class Addressee {
        final byte[] packed;
        /** The parcel that lists it, and its number there. */
        ParcelCodec.@Nullable Writer parcel;

        int number;
        long lastOfSnapshot;

        Addressee(byte[] packed) {
            this.packed = packed;
        }
    }

    private final Topics.Claim topics;
    private final IdentityHashMap<List<Destination>, Addressee> known = new IdentityHashMap<>();
    private final Map<String, Long> snapshotEnds = new HashMap<>();

    Addressees(Topics.Claim topics) {
        this.topics = topics;
    }

    /** @throws Failure if a topic is one too many */
    Addressee of(List<Destination> destinations) {
        Addressee addressee = known.get(destinations);
        if (addressee == null) {
            if (known.size() >= MAX_KEPT) {
                settle();
            }
            destinations.stream()
                    .filter(to -> to.kind() != Destination.Kind.AUDIT)
                    .forEach(to -> topics.add(to.address()));
            addressee = new Addressee(ParcelCodec.pack(destinations));
            known.put(destinations, addressee);
        }
        return addressee;
    }

    /** For each node that gets a snapshot, and for the watch's own topics under the empty name: its last sequence number. */
    Map<String, Long> snapshotEnds() {
        settle();
        return snapshotEnds;
    }

    private void settle() {
        known.forEach((destinations, addressee) -> {
            if (addressee.lastOfSnapshot > 0) {
                destinations.forEach(to -> snapshotEnds.merge(to.name(), addressee.lastOfSnapshot, Math::max));
            }
        });
        known.clear();
    }
}
