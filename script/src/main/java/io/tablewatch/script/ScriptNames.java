package io.tablewatch.script;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Finds the columns that a BeanShell script reads, so that it is given only those, and a misspelt one is noticed. */
public final class ScriptNames {
    private static final String NOT_CODE =
            "(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|//[^\\n]*+|/\\*.*?\\*/";
    private static final Pattern NAME_IN_ONE_CASE =
            Pattern.compile("(?<![\\w.$])(?:[A-Z][A-Z0-9_]*+|[a-z][a-z0-9_]*+)(?![\\w$])");
    private static final Set<String> CLASSES = Set.of("UUID", "URI", "URL");

    private ScriptNames() {}

    /** The names in upper or lower case that are columns, and those in upper case that the script uses without defining them. */
    public static List<String> columnsOf(String script, Predicate<String> isColumn) {
        String code = script.replaceAll(NOT_CODE, " ").replaceAll("\\b(return|else|case)\\b", ";");
        return NAME_IN_ONE_CASE
                .matcher(code)
                .results()
                .map(MatchResult::group)
                .distinct()
                .filter(name -> Character.isUpperCase(name.charAt(0))
                        ? isColumn.test(name) || !(CLASSES.contains(name) || isDefined(name, code))
                        : isColumn.test(name) && SourceVersion.isName(name) && !isDefined(name, code))
                .toList();
    }

    /** Whether it is assigned to, called, declared with a type, or imported. */
    private static boolean isDefined(String name, String code) {
        return Pattern.compile(
                        "\\b" + name + "\\s*(=[^=]|\\()|\\(\\s*" + name + "\\s*:|\\w\\s+[\\w.]*\\b" + name + "\\s*[;:]")
                .matcher(code)
                .find();
    }
}
