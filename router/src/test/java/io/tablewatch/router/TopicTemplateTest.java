package io.tablewatch.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablewatch.event.Change;
import io.tablewatch.event.Command;
import io.tablewatch.event.Row;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicTemplateTest {

    private static String expand(String template, String... group) {
        return new TopicTemplate(template)
                .expand("w", "a.b", new Change(Command.INSERT, List.of(), Row.ofText(group), List.of()));
    }

    @Test
    void anyOtherNameIsTheGroupValue() {
        assertThat(expand("x.${a}.$_{b}-${WATCH}.${table}.${command}", "B la"))
                .isEqualTo("x.B%20la.B%20la-w.a%2Eb.INSERT");
        assertThat(expand("x.${ICAO_ID}", "1.5", null, "", "__EMPTY__"))
                .isEqualTo("x.1%2E5.__NULL__.__EMPTY__.%5F_EMPTY__");
        assertThat(expand("x.${watch}.${ICAO_ID}")).isEqualTo("x.w.${ICAO_ID}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.#", "a.*", "a::b", "a?b", "a b", "a,b", "a.${", "${value}", "a${value}", "a.${nodeId}"})
    void whatABrokerWouldMisreadIsRefused(String template) {
        assertThatThrownBy(() -> new TopicTemplate(template)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void oneWildcardCoversEachRoot() {
        assertThat(TopicRouting.covering(
                        Stream.of("db.change.event.a.${v}", "shop.eu.x${v}", "shop.eu.lines", "${watch}")
                                .map(template -> new TopicRouting("w", new TopicTemplate(template)))
                                .toList()))
                .containsExactly("db.change.event.#", "shop.eu.#", "w.#");
    }
}
