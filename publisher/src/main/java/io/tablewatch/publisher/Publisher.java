package io.tablewatch.publisher;

import static java.util.Objects.requireNonNull;

import io.tablewatch.config.Failure;
import io.tablewatch.event.Change;
import io.tablewatch.event.Command;
import io.tablewatch.state.Batch;
import io.tablewatch.state.Outbox;
import io.tablewatch.state.Topics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Drains the outbox, oldest batch first. A batch leaves only after the sink has acknowledged it, and nothing overtakes
 * one whose fate is in doubt. Sending and following up may each have a thread of their own.
 */
public final class Publisher {
    /** @param followUp runs for each batch after it was acknowledged, and again until it succeeds */
    public record Outlet(Publication publication, Optional<Consumer<Batch>> followUp) {}

    private final Outbox outbox;
    private final Topics topics;
    private final Sink sink;
    private final Map<String, Outlet> outlets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<Publication, Function<Change, String>> renderers = new HashMap<>();

    /** @param outlets by watch; the outbox must hold the batches of no others */
    public Publisher(Outbox outbox, Topics topics, Sink sink, Map<String, Outlet> outlets) {
        this.outbox = outbox;
        this.topics = topics;
        this.sink = sink;
        this.outlets.putAll(outlets);
    }

    /**
     * Sends the oldest batch. With none left, erases the topics that are due, and returns false.
     *
     * @throws Failure and the next call starts with the same batch
     */
    public boolean sendNext() {
        sink.open();
        Optional<Batch> next = outbox.nextToSend();
        next.ifPresentOrElse(this::send, this::eraseDrained);
        return next.isPresent();
    }

    /**
     * Runs the follow-ups that are due, in order per watch.
     *
     * @throws Failure the first one, after the other watches have had their turn
     */
    public void followUp() {
        var failures = new LinkedHashMap<String, Failure>();
        for (var next = outbox.nextSent(0);
                next.isPresent();
                next = outbox.nextSent(next.get().position())) {
            Batch batch = next.get();
            try {
                if (!failures.containsKey(batch.origin().watch())) {
                    outletOf(batch).followUp().ifPresent(followUp -> followUp.accept(batch));
                    outbox.remove(batch);
                }
            } catch (Failure failure) {
                failures.put(batch.origin().watch(), failure);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.values().iterator().next();
        }
    }

    private void send(Batch batch) {
        Outlet outlet = outletOf(batch);
        Function<Change, String> body = renderers.computeIfAbsent(outlet.publication(), Publication::newRenderer);
        // Rendered one by one, while the broker works on the earlier ones.
        sink.send(
                batch.token(),
                () -> batch.messages().stream()
                        .map(message ->
                                new Envelope(message.topic(), message.properties(), body.apply(message.change())))
                        .iterator());

        Set<Command> erasing = outlet.publication().erasing();
        if (!erasing.isEmpty()) {
            var lastWord = new HashMap<String, Boolean>();
            batch.messages()
                    .forEach(message -> lastWord.put(
                            message.topic(), erasing.contains(message.change().command())));
            topics.markForErasure(lastWord);
        }
        if (outlet.followUp().isPresent()) {
            outbox.markSent(batch);
        } else {
            outbox.remove(batch);
        }
    }

    private void eraseDrained() {
        topics.markedForErasure().stream().filter(sink::erase).forEach(topics::erased);
    }

    private Outlet outletOf(Batch batch) {
        return requireNonNull(outlets.get(batch.origin().watch()));
    }
}
