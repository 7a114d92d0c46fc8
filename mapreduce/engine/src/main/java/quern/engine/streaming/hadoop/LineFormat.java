package quern.engine.streaming.hadoop;

import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.PairEmitter;
import quern.api.PairMapper;
import quern.engine.streaming.Fields;

/** How a line holds a key and a value. The key ends at the Nth separator; with fewer, it is the whole line. */
record LineFormat(Fields fields, int keyFields) implements PairMapper<Bytes, Bytes, Bytes> {
    static LineFormat of(Configuration conf, Property separator, Property keyFields) {
        return new LineFormat(conf.fields(separator), conf.count(keyFields, 1));
    }

    @Override
    public void map(Bytes line, PairEmitter<Bytes, Bytes> out) {
        int end = fields.endOf(line, keyFields);
        out.emit(line.slice(0, end), valueAfter(line, end));
    }

    /** Appends the key, another separator and the value. The separator is there even if the line had none. */
    Bytes rejoin(Bytes line, Bytes separator, BytesBuilder out) {
        int end = fields.endOf(line, keyFields);
        return out.append(line.slice(0, end))
                .append(separator)
                .append(valueAfter(line, end))
                .view();
    }

    Bytes value(Bytes line) {
        return valueAfter(line, fields.endOf(line, keyFields));
    }

    private Bytes valueAfter(Bytes line, int keyEnd) {
        return line.slice(Math.min(keyEnd + fields.separatorBytes(), line.length()));
    }
}
