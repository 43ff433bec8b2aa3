package io.tablewatch.loader;

import io.tablewatch.event.Column;
import io.tablewatch.event.Packer;
import io.tablewatch.event.Row;
import io.tablewatch.event.Value;
import java.sql.Types;
import java.util.Arrays;
import java.util.Locale;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.codec.digest.DigestUtils;

/** Short, fixed-length names for things of any size, under which the loader's own tables find them. */
final class Ids {
    static final int LENGTH = 32;

    private Ids() {}

    static Value of(String scope, Row row) {
        byte[] digest = DigestUtils.sha256(
                new Packer().string(scope.toLowerCase(Locale.ROOT)).row(row).toByteArray());
        return Value.of(Hex.encodeHexString(Arrays.copyOf(digest, LENGTH / 2)));
    }

    static Column column(String name) {
        return Column.of(name, "", Types.VARCHAR, LENGTH);
    }
}
