package io.tablewatch.script;

/**
 * A JavaScript {@code Date}.
 *
 * @param exact the text that it was made from, which may have more digits; empty once a script has made or changed it
 */
public record Moment(long millis, String exact) {}
