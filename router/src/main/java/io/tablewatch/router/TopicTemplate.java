package io.tablewatch.router;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.tablewatch.event.Change;
import io.tablewatch.event.Value;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.net.URLCodec;

/**
 * A topic name with placeholders. {@code ${watch}}, {@code ${table}} and {@code ${command}} mean what they say, and
 * any other name is the group value. Whatever fills a placeholder is encoded, so data never adds a level or a wildcard,
 * and different values never share a topic.
 */
public final class TopicTemplate {
    public static final String ROOT = "db.change.event";
    public static final TopicTemplate PER_GROUP = new TopicTemplate(ROOT + ".${groupColValue}");
    public static final TopicTemplate PER_WATCH = new TopicTemplate(ROOT + ".${watch}");

    private static final String NULL = "__NULL__";
    private static final String EMPTY = "__EMPTY__";

    private final String text;
    /** Fixed text at even positions, and placeholders' names between them. */
    private final List<String> pieces;

    /** @throws IllegalArgumentException if a broker would misread the name */
    TopicTemplate(String written) {
        text = written.replace("$_{", "${");
        if (!text.matches("(?:[\\p{L}\\p{N}_./@=+-]++|\\$\\{\\w[\\w.-]*+})++")) {
            throw new IllegalArgumentException(
                    "Use letters, digits, the characters . _ - / @ = + and placeholders such as ${groupColValue}.");
        }
        pieces = List.of(text.split("\\$\\{|}", -1));
        if (!fixedStart("watch").contains(".") && names().anyMatch(name -> !name.equals("watch"))) {
            throw new IllegalArgumentException(
                    "Start with a fixed word and a dot, so that data cannot name just any address of the broker.");
        }
        if (names().anyMatch("nodeid"::equals)) {
            throw new IllegalArgumentException("Take ${nodeId} out: this topic belongs to no node.");
        }
    }

    /** An event that concerns no one group keeps the group's placeholder as it is written. */
    public String expand(String watch, String table, Change change) {
        var topic = new StringBuilder(pieces.get(0));
        for (int i = 1; i < pieces.size(); i += 2) {
            topic.append(
                    switch (pieces.get(i).toLowerCase(Locale.ROOT)) {
                        case "watch" -> watch;
                        case "table" -> Encoding.of(Value.of(table));
                        case "command" -> change.command().name();
                        default ->
                            change.group().isEmpty()
                                    ? "${" + pieces.get(i) + "}"
                                    : change.group().values().stream()
                                            .map(Encoding::of)
                                            .collect(joining("."));
                    });
            topic.append(pieces.get(i + 1));
        }
        return topic.toString();
    }

    /** Whether each group has a topic of its own. */
    public boolean isPerGroup() {
        return names().anyMatch(name -> !Set.of("watch", "table", "command").contains(name));
    }

    /** The leading words that all topics of this watch share. */
    public List<String> fixedWords(String watch) {
        List<String> words = List.of(fixedStart(watch).split("\\.", -1));
        return names().allMatch("watch"::equals) ? words : words.subList(0, words.size() - 1);
    }

    @Override
    public String toString() {
        return text;
    }

    private String fixedStart(String watch) {
        return text.replaceAll("(?i)\\$\\{watch}", watch).split("\\$\\{", -1)[0];
    }

    private Stream<String> names() {
        return IntStream.range(0, pieces.size() / 2)
                .mapToObj(i -> pieces.get(2 * i + 1).toLowerCase(Locale.ROOT));
    }

    private static final class Encoding {
        private static final int MAX_LENGTH = 200;
        private static final BitSet SAFE = new BitSet();

        static {
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
                    .chars()
                    .forEach(SAFE::set);
        }

        static String of(Value value) {
            String encoded = new String(URLCodec.encodeUrl(SAFE, value.bytes()), US_ASCII);
            if (encoded.length() > MAX_LENGTH) {
                // The broker drops a connection that sends to a very long address. No other value has a tilde.
                return encoded.substring(0, MAX_LENGTH / 2) + "~" + DigestUtils.sha256Hex(value.bytes());
            }
            if (encoded.isEmpty()) {
                return value.isNull() ? NULL : EMPTY;
            }
            return encoded.equals(NULL) || encoded.equals(EMPTY) ? "%5F" + encoded.substring(1) : encoded;
        }
    }
}
