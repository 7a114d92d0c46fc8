package quern.engine.streaming.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.ToIntFunction;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Partitioner;
import quern.engine.streaming.Fields;

/** Puts each key where Hadoop would: in the same part, at the same place. */
final class Keys {
    private Keys() {}

    static Codec<Bytes> order(Configuration conf) {
        List<KeySpec> specs = switch (conf.className(Property.COMPARATOR)) {
            case "Text$Comparator" -> List.of();
            case "KeyFieldBasedComparator" -> KeySpec.parse(conf, Property.COMPARATOR_OPTIONS);
            default ->
                throw conf.unsupported(Property.COMPARATOR, "The comparator can only be KeyFieldBasedComparator.");
        };
        return specs.isEmpty() ? Codec.BYTES : new KeyFieldOrder(specs, conf.fields(Property.KEY_FIELD_SEPARATOR));
    }

    static Partitioner<Bytes> partitioner(Configuration conf) {
        ToIntFunction<Bytes> hash = switch (conf.className(Property.PARTITIONER)) {
            case "HashPartitioner" -> key -> hash(1, key, 0, key.length());
            case "KeyFieldBasedPartitioner" -> hashOfFields(conf);
            default ->
                throw conf.unsupported(
                        Property.PARTITIONER, "The -partitioner can be HashPartitioner or KeyFieldBasedPartitioner.");
        };
        return (key, partitions) -> (hash.applyAsInt(key) & Integer.MAX_VALUE) % partitions;
    }

    private static ToIntFunction<Bytes> hashOfFields(Configuration conf) {
        int leadingFields = conf.count(Property.PARTITION_FIELDS, 0);
        List<KeySpec> specs = leadingFields > 0
                ? List.of(new KeySpec(1, 1, leadingFields, 0, false, false))
                : KeySpec.parse(conf, Property.PARTITIONER_OPTIONS);
        if (specs.isEmpty()) {
            return key -> new String(key.array(), key.offset(), key.length(), UTF_8).hashCode();
        }
        Fields fields = conf.fields(Property.KEY_FIELD_SEPARATOR);
        return key -> {
            int hash = 0;
            for (int i = 0; i < specs.size(); i++) {
                int start = specs.get(i).start(key, fields);
                hash = start < 0 ? hash : hash(hash, key, start, specs.get(i).end(key, fields));
            }
            return hash;
        };
    }

    private static int hash(int seed, Bytes key, int start, int end) {
        byte[] bytes = key.array();
        int hash = seed;
        for (int i = key.offset() + start; i < key.offset() + end; i++) {
            hash = 31 * hash + bytes[i];
        }
        return hash;
    }
}
