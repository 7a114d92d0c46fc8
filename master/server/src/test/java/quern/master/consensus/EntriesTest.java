package quern.master.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.Test;

class EntriesTest {
    private static final int PART = Entries.MAX_PART_BYTES;

    private final Entries entries = new Entries();

    @Test
    void aBatchOfAnySizeAppliesWholeWithItsLastEntry() {
        for (int size : new int[] {1, PART - 1, PART, PART + 1, 3 * PART}) {
            byte[] batch = batch(size);
            assertThat(add(7, Entries.of(7, batch))).containsExactly(batch);
            assertThat(entries.isMidBatch()).isFalse();
        }
    }

    @Test
    void aBatchThatReachesTheLogInALaterTermIsVoid() {
        assertThat(add(8, Entries.of(7, batch(10)))).isEmpty();

        List<ByteString> straddling = Entries.of(8, batch(PART + 1));
        assertThat(add(8, straddling.subList(0, 1))).isEmpty();
        assertThat(add(9, straddling.subList(1, 2))).isEmpty();
    }

    @Test
    void whatALeaderLeftUnfinishedIsDropped() {
        assertThat(add(7, Entries.of(7, batch(2 * PART + 1)).subList(0, 2))).isEmpty();
        assertThat(entries.isMidBatch()).isTrue();
        byte[] next = batch(PART + 5);
        assertThat(add(8, Entries.of(8, next))).containsExactly(next);
    }

    private static byte[] batch(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    private List<byte[]> add(long term, List<ByteString> parts) {
        List<byte[]> applied = new ArrayList<>();
        for (ByteString part : parts) {
            entries.add(LogEntryProto.newBuilder()
                            .setTerm(term)
                            .setStateMachineLogEntry(
                                    StateMachineLogEntryProto.newBuilder().setLogData(part))
                            .build())
                    .ifPresent(applied::add);
        }
        return applied;
    }
}
