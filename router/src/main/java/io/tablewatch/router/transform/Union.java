package io.tablewatch.router.transform;

import io.tablewatch.config.Settings;
import io.tablewatch.event.Column;
import io.tablewatch.event.Row;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Gives a watch's rows the table and the columns that it shares with the other members. */
final class Union implements Transform {
    private static final int MAX_WATCH_NAME = 100;

    private final Settings settings;
    private final Members members;
    private final Members.Member member;
    private List<Column> merged = List.of();

    Union(Settings settings, Members members, Members.Member member) {
        this.settings = settings;
        this.members = members;
        this.member = member;
    }

    static String tableOf(Settings settings) {
        return settings.find(TransformKeys.TABLE).orElse(settings.name());
    }

    void complete(Function<Members.Member, Optional<List<Column>>> describe) {
        members.complete(member, describe);
    }

    /** Whether another member has changed the model since this was bound. */
    boolean isOutdated() {
        return !merged.equals(members.merged());
    }

    @Override
    public Step bind(Model input) {
        List<Column> own = input.columns();
        if (own.stream()
                        .map(column -> column.name().toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < own.size()) {
            throw settings.failure(
                    TransformKeys.TYPE,
                    "matches columns in any letter case, but two of " + input.table() + " differ only so.",
                    "Rename one.");
        }
        members.bring(member, own);
        merged = members.merged();
        int[] positions =
                merged.stream().mapToInt(column -> input.find(column.name())).toArray();
        var parts = new ArrayList<Model.Part>();
        var conversions = new ArrayList<UnaryOperator<Row>>();
        if (!Arrays.equals(positions, input.positionsOf(any -> true))) {
            conversions.add(row -> row.select(positions));
        }
        for (Column column : merged) {
            int at = parts.size();
            parts.add(
                    positions[at] < 0
                            ? Model.Part.added(column, settings.name())
                            : input.parts().get(positions[at]).with(column));
            if (positions[at] >= 0) {
                Merger.conversion(own.get(positions[at]), column)
                        .ifPresent(convert -> conversions.add(row -> row.replace(at, convert)));
            }
        }
        settings.find(TransformKeys.SOURCE_COLUMN).ifPresent(name -> {
            Column column = Column.of(name, "VARCHAR", Types.VARCHAR, MAX_WATCH_NAME)
                    .withNullable(0)
                    .withKey(merged.stream().anyMatch(Column::key));
            Row watch = Row.ofText(member.watch());
            parts.add(Model.Part.added(column, settings.name()));
            conversions.add(row -> row.plus(watch));
        });
        return new Step(settings.name(), input.with(parts).named(tableOf(settings)), Step.Convert.all(conversions));
    }

    @Override
    public String definition() {
        return "union "
                + List.of(
                        tableOf(settings),
                        settings.find(TransformKeys.SOURCE_COLUMN).orElse(""));
    }
}
