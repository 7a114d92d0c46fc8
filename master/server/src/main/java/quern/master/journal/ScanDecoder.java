package quern.master.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import quern.common.json.Json;
import tools.jackson.databind.ObjectReader;

/**
 * Hands a table's records to a visitor, in order and on the caller's thread. Parsing is half the work of loading, which
 * a new leader must do before it serves, so full pages are parsed ahead on other cores.
 */
final class ScanDecoder<V> {
    private static final int PAGE_RECORDS = 2048;
    private static final int PAGES_AHEAD = 8;

    private record Stored(byte[] key, byte[] value) {}

    private final ObjectReader reader;
    private final BiConsumer<String, V> visitor;
    private final Queue<CompletableFuture<List<Map.Entry<String, V>>>> ahead = new ArrayDeque<>();
    private List<Stored> page = new ArrayList<>();

    ScanDecoder(Table<V> table, BiConsumer<String, V> visitor) {
        reader = Json.MAPPER.readerFor(table.type());
        this.visitor = visitor;
    }

    void add(byte[] key, byte[] value) {
        page.add(new Stored(key, value));
        if (page.size() == PAGE_RECORDS) {
            List<Stored> full = page;
            page = new ArrayList<>(PAGE_RECORDS);
            ahead.add(CompletableFuture.supplyAsync(() -> parse(full)));
            visitAllBut(PAGES_AHEAD);
        }
    }

    void finish() {
        ahead.add(CompletableFuture.completedFuture(parse(page)));
        visitAllBut(0);
    }

    private void visitAllBut(int pages) {
        while (ahead.size() > pages) {
            ahead.remove().join().forEach(record -> visitor.accept(record.getKey(), record.getValue()));
        }
    }

    private List<Map.Entry<String, V>> parse(List<Stored> records) {
        List<Map.Entry<String, V>> parsed = new ArrayList<>(records.size());
        for (Stored record : records) {
            String key = new String(record.key(), 1, record.key().length - 1, UTF_8);
            parsed.add(Map.entry(key, reader.<V>readValue(record.value())));
        }
        return parsed;
    }
}
