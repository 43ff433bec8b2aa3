package io.tablewatch.router.transform;

import io.tablewatch.config.Parser;
import io.tablewatch.event.Column;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Column types as a user names them: in any letter case, without a size, and by any of their usual names. */
record TypeNames(Set<String> names) {
    private static final Map<String, String> SYNONYMS = Stream.of(
                    "varchar=character varying",
                    "char=character,bpchar",
                    "integer=int,int4,serial",
                    "bigint=int8,bigserial",
                    "smallint=int2,smallserial",
                    "decimal=numeric",
                    "double=double precision,float8",
                    "real=float4",
                    "boolean=bool",
                    "timestamp=timestamp without time zone",
                    "timestamptz=timestamp with time zone",
                    "time=time without time zone",
                    "timetz=time with time zone",
                    "varbinary=binary varying",
                    "blob=binary large object",
                    "clob=character large object")
            .map(line -> line.split("="))
            .flatMap(sides -> Stream.of(sides[1].split(",")).map(synonym -> Map.entry(synonym, sides[0])))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    static TypeNames parse(String text) {
        if (text.contains("(")) {
            throw new IllegalArgumentException("Leave the sizes out: varchar covers every length.");
        }
        return new TypeNames(new TreeSet<>(
                Parser.list().parse(text).stream().map(TypeNames::usual).toList()));
    }

    boolean cover(Column column) {
        return names.contains(usual(column.type()));
    }

    private static String usual(String type) {
        String bare =
                StringUtils.normalizeSpace(type.toLowerCase(Locale.ROOT).replaceAll("\\(.*?\\)| unsigned\\b", ""));
        return SYNONYMS.getOrDefault(bare, bare);
    }
}
