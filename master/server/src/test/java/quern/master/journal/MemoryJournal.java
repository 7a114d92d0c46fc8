package quern.master.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import quern.common.json.Json;

/** A journal that outlives simulated masters. It holds JSON, so what cannot be stored and read again shows in tests. */
public final class MemoryJournal implements Journal {
    private final TreeMap<byte[], byte[]> records = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public synchronized <V> void scan(Table<V> table, BiConsumer<String, V> visitor) {
        records.subMap(new byte[] {(byte) table.prefix()}, new byte[] {(byte) (table.prefix() + 1)})
                .forEach((key, value) -> visitor.accept(
                        new String(key, 1, key.length - 1, UTF_8), Json.MAPPER.readValue(value, table.type())));
    }

    @Override
    public synchronized void commit(List<Change> changes) {
        for (Change change : changes) {
            byte[] key = change.storedKey();
            if (change.value() == null) {
                records.remove(key);
            } else {
                records.put(key, change.storedValue());
            }
        }
    }

    /** What a backup taken now would hold. */
    public synchronized MemoryJournal copy() {
        MemoryJournal copy = new MemoryJournal();
        copy.records.putAll(records);
        return copy;
    }

    @Override
    public void close() {}
}
