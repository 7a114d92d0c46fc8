package quern.master.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScanDecoderTest {
    private static final Table<Integer> TABLE = new Table<>('n', Integer.class);

    @Test
    void everyRecordIsVisitedInOrderOnTheCallersThread() {
        Thread caller = Thread.currentThread();
        for (int count : new int[] {0, 1, 2048, 2049, 30_000}) {
            List<Integer> seen = new ArrayList<>();
            ScanDecoder<Integer> decoder = new ScanDecoder<>(TABLE, (key, value) -> {
                assertThat(Thread.currentThread()).isSameAs(caller);
                assertThat(Keys.parse(key)).isEqualTo((long) value);
                seen.add(value);
            });
            for (int i = 0; i < count; i++) {
                Change change = new Change(TABLE, Keys.of(i), i);
                decoder.add(change.storedKey(), change.storedValue());
            }
            decoder.finish();
            assertThat(seen).isEqualTo(IntStream.range(0, count).boxed().toList());
        }
    }
}
