package io.tablewatch.publisher;

import io.tablewatch.config.Settings;
import io.tablewatch.event.Change;
import io.tablewatch.event.Command;
import io.tablewatch.event.xml.XmlWriter;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * How the messages of one watch are published.
 *
 * @param rootName empty for messages without a body
 * @param erasing the commands after which a topic is removed
 */
public record Publication(Optional<String> rootName, boolean describeColumns, Set<Command> erasing) {

    public static Publication of(Settings settings) {
        var erasing = EnumSet.noneOf(Command.class);
        if (settings.get(PublisherKeys.ERASE_ON_DROP)) {
            erasing.add(Command.DROP);
        }
        if (settings.get(PublisherKeys.ERASE_ON_DELETE)) {
            erasing.add(Command.DELETE);
        }
        return new Publication(
                settings.isEmpty(PublisherKeys.CONVERTER)
                        ? Optional.empty()
                        : Optional.of(settings.get(PublisherKeys.ROOT_NAME)),
                settings.get(PublisherKeys.ADD_META),
                erasing);
    }

    /** Not thread-safe. */
    Function<Change, String> newRenderer() {
        return rootName.isEmpty() ? change -> "" : new XmlWriter(rootName.get(), describeColumns)::write;
    }
}
