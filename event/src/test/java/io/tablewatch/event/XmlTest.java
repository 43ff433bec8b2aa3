package io.tablewatch.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablewatch.event.xml.XmlReader;
import io.tablewatch.event.xml.XmlWriter;
import java.sql.Types;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlTest {
    private static final List<Column> COLUMNS = List.of(Column.named("<\"&'>").withKey(true));

    @Provide
    Arbitrary<Value> values() {
        Arbitrary<String> tricky = Arbitraries.of(
                        "\r", "\n", "\t", " ", "]]>", "<&", "\0", "\u000B", "😀", "\uD83D", "\uFFFE", "\u0085",
                        "\u2028", "é")
                .list()
                .ofMaxSize(4)
                .map(pieces -> String.join("", pieces));
        Arbitrary<byte[]> bytes = Arbitraries.bytes().array(byte[].class).ofMaxSize(200);
        return Arbitraries.oneOf(
                tricky.injectNull(0.1).map(Value::of), bytes.map(Value::binary), bytes.map(Value::utf8));
    }

    @Property(tries = 500, seed = "1")
    void everyValueCanBeRecoveredExactly(@ForAll("values") Value first, @ForAll("values") Value second) {
        Row a = Row.of(List.of(first));
        Row b = Row.of(List.of(second));
        var change = new Change(
                Command.UPDATE,
                COLUMNS,
                a,
                List.of(
                        new RowChange.Added(a),
                        new RowChange.Updated(a, b),
                        new RowChange.Unchanged(b),
                        new RowChange.Removed(b)));
        assertThat(XmlReader.read(new XmlWriter("root", true).write(change))).isEqualTo(change);
    }

    @Test
    void theFormatIsDbWatchersWithOurAdditions() {
        var column = new Column(
                "N",
                "DECIMAL",
                Types.DECIMAL,
                10,
                3,
                1,
                true,
                false,
                false,
                "T",
                "APP",
                "",
                List.of(new Column.Index("by_n", 2, true, false)));
        var change = new Change(
                Command.UPDATE,
                List.of(column),
                Row.ofText("EDDI"),
                List.of(new RowChange.Updated(Row.ofText((String) null), Row.ofText("a<b"))));
        assertThat(new XmlWriter("sql", true).write(change)).isEqualTo("""
                <?xml version="1.0" encoding="UTF-8"?><sql><desc><command>UPDATE</command><ident>EDDI</ident>\
                <colname table="T" schema="APP" type="DECIMAL" precision="10" scale="3" nullable="1" jdbcType="3" indexes="by_n:2:desc">N</colname></desc>\
                <row num="0" change="update"><col name="N">a&lt;b</col></row>\
                <oldRow num="0"><oldCol name="N" null="true"></oldCol></oldRow></sql>""");
    }

    @Test
    void aControlCharacterInALabelKeepsTheXmlWellFormed() {
        String xml = new XmlWriter("sql", true).write(Change.ofTable(Command.CREATE, List.of(Column.named("a\1\nb"))));
        assertThat(XmlReader.read(xml).columns()).map(Column::name).containsExactly("a_x0001__x000A_b");
    }

    @Test
    void unpairedSurrogatesStayDistinct() {
        assertThat(Stream.of("\uD800", "\uD801", "?").map(Value::of)).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "text",
                "<sql/>",
                "<!DOCTYPE sql [<!ENTITY e 'INSERT'>]><sql><desc><command>&e;</command></desc></sql>"
            })
    void anythingElseIsRefused(String body) {
        assertThatThrownBy(() -> XmlReader.read(body)).hasMessageStartingWith("Not a tablewatch message");
    }
}
