package io.tablewatch.jdbc;

import java.util.regex.Pattern;

/** Finds placeholders in a user's SQL without being misled by its literals, quoted names and comments. */
final class SqlText {
    private SqlText() {}

    /** Matches, in the group {@code bare}, the placeholder; in {@code literal}, a string's content; and what else must be skipped. */
    static Pattern tokens(String placeholder) {
        return Pattern.compile(
                "(?s)(?:\\b[Nn])?'(?<literal>[^']*+(?:''[^']*+)*+)'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?\\*/|::\\w*+|(?<bare>"
                        + placeholder + ")");
    }
}
