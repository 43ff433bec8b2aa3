package io.tablewatch.script;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.NativeArray;
import org.mozilla.javascript.NativeJSON;
import org.mozilla.javascript.NativeObject;
import org.mozilla.javascript.ScriptRuntime;
import org.mozilla.javascript.Scriptable;
import org.mozilla.javascript.ScriptableObject;
import org.mozilla.javascript.Undefined;
import org.mozilla.javascript.typedarrays.NativeUint8Array;

/** Carries values into and out of one scope, so that no Java object is ever within a script's reach. */
final class JsValues {
    private static final int MAX_RECORDS = 100_000;

    private final Context context;
    private final Scriptable scope;
    private final Scriptable prototype;

    JsValues(Context context, Scriptable scope) {
        this.context = context;
        this.scope = scope;
        this.prototype = (Scriptable) scope.get("$map", scope);
    }

    @Nullable
    Object toScript(@Nullable Object value) {
        if (value instanceof Moment moment) {
            var date = (ScriptableObject) context.newObject(scope, "Date", new Object[] {(double) moment.millis()});
            date.associateValue(Moment.class, moment);
            return date;
        }
        if (value instanceof byte[] bytes) {
            var array = (NativeUint8Array) context.newObject(scope, "Uint8Array", new Object[] {bytes.length});
            System.arraycopy(bytes, 0, array.getBuffer().getBuffer(), 0, bytes.length);
            return array;
        }
        if (value instanceof Map<?, ?> fields) {
            var record = new Fields();
            record.setParentScope(scope);
            record.setPrototype(prototype);
            fields.forEach((name, field) -> record.add((String) name, toScript(field)));
            return record;
        }
        return value instanceof List<?> items
                ? context.newArray(scope, items.stream().map(this::toScript).toArray())
                : value;
    }

    @Nullable
    Object fromScript(@Nullable Object value) {
        if (value == null || Undefined.isUndefined(value)) {
            return null;
        }
        if (value instanceof CharSequence || value instanceof BigInteger) {
            return value.toString();
        }
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        if (value instanceof NativeUint8Array array) {
            return Arrays.copyOfRange(
                    array.getBuffer().getBuffer(),
                    array.getByteOffset(),
                    array.getByteOffset() + array.getByteLength());
        }
        if (value instanceof ScriptableObject date && date.getClassName().equals("Date")) {
            double millis = Context.toNumber(date);
            if (Double.isNaN(millis)) {
                throw ScriptRuntime.constructError("RangeError", "Invalid Date");
            }
            return date.getAssociatedValue(Moment.class) instanceof Moment given && given.millis() == (long) millis
                    ? given
                    : new Moment((long) millis, "");
        }
        return value instanceof Boolean ? value : fromScript(NativeJSON.stringify(context, scope, value, null, null));
    }

    List<Map<String, @Nullable Object>> records(Object result) {
        if (!(result instanceof NativeArray list) || list.getLength() > MAX_RECORDS) {
            throw ScriptRuntime.constructError("RangeError", "it returns more than " + MAX_RECORDS + " records");
        }
        var records = new ArrayList<Map<String, @Nullable Object>>(list.size());
        for (Object item : list) {
            if (item instanceof NativeObject record) {
                var fields = new LinkedHashMap<String, @Nullable Object>();
                for (Object id : record.getIds()) {
                    fields.put(id.toString(), fromScript(record.get(id)));
                }
                records.add(fields);
            } else if (item != null) {
                throw ScriptRuntime.constructError(
                        "TypeError",
                        "it returns a " + ScriptRuntime.typeof(item)
                                + " where a record, a list of records or null is expected");
            }
        }
        return records;
    }

    /** An object whose fields answer to their names in any letter case, since databases differ in that. */
    private static final class Fields extends NativeObject {
        void add(String name, @Nullable Object value) {
            ScriptRuntime.StringIdOrIndex id = ScriptRuntime.toStringIdOrIndex(name);
            if (id.getStringId() == null) {
                super.put(id.getIndex(), this, value);
            } else {
                super.put(name, this, value);
            }
        }

        @Override
        public Object get(String name, Scriptable start) {
            Object exact = super.get(name, start);
            return exact == NOT_FOUND ? super.get(spelling(name), start) : exact;
        }

        @Override
        public boolean has(String name, Scriptable start) {
            return super.has(spelling(name), start);
        }

        @Override
        public void put(String name, Scriptable start, Object value) {
            super.put(spelling(name), start, value);
        }

        @Override
        public void delete(String name) {
            super.delete(spelling(name));
        }

        private String spelling(String name) {
            if (!super.has(name, this)) {
                for (Object id : getIds()) {
                    if (id instanceof String own && own.equalsIgnoreCase(name)) {
                        return own;
                    }
                }
            }
            return name;
        }
    }
}
