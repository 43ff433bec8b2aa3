package io.tablewatch.jdbc;

import io.tablewatch.event.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A piece of SQL with parameters written {@code :NAME}. */
public final class NamedSql {
    private static final Pattern TOKEN = SqlText.tokens(":[\\p{L}_][\\p{L}\\p{N}_$#]*+");

    /** One more than there are names: the text around them. */
    private final List<String> pieces = new ArrayList<>();

    private final List<String> names = new ArrayList<>();

    public NamedSql(String text) {
        int start = 0;
        for (Matcher tokens = TOKEN.matcher(text); tokens.find(); ) {
            if (tokens.group("bare") != null) {
                pieces.add(text.substring(start, tokens.start()));
                names.add(tokens.group().substring(1));
                start = tokens.end();
            }
        }
        pieces.add(text.substring(start));
    }

    /** One for each occurrence, in order. */
    public List<String> names() {
        return List.copyOf(names);
    }

    /** The text with a mark for each name, typed as these columns are, so that {@code :A > :B} compares as they would. */
    public String withMarks(List<Column> columns, Syntax syntax) {
        var text = new StringBuilder(pieces.get(0));
        for (int i = 0; i < names.size(); i++) {
            text.append(syntax.typedMark(columns.get(i))).append(pieces.get(i + 1));
        }
        return text.toString();
    }
}
