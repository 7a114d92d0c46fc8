package quern.common.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledDirectByteBuf;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

/** Buffers for payloads. Netty pools none over 1 MiB, so larger ones are pooled here, aligned for direct I/O. */
public final class Payloads {
    public static final int MAX_BYTES = 4 << 20;

    /** The most that Netty pools. */
    public static final int SMALL_BYTES = 1 << 20;

    private static final int PAGE_BYTES = 4096;

    /** About as many as one writer on each core has in flight. Freeing one stops every thread for a moment. */
    private static final int MAX_IDLE = Math.max(16, 6 * Runtime.getRuntime().availableProcessors());

    private static final BlockingDeque<Memory> IDLE = new LinkedBlockingDeque<>(MAX_IDLE);

    private record Memory(Arena arena, ByteBuffer bytes) {}

    private Payloads() {}

    /** An empty buffer of exactly this capacity. */
    public static ByteBuf allocate(int bytes) {
        if (bytes <= SMALL_BYTES) {
            return ByteBufAllocator.DEFAULT.directBuffer(bytes, bytes);
        }
        Memory memory = IDLE.pollFirst();
        if (memory == null) {
            Arena arena = Arena.ofShared();
            memory = new Memory(arena, arena.allocate(MAX_BYTES, PAGE_BYTES).asByteBuffer());
        }
        return new Large(memory, bytes).clear();
    }

    private static final class Large extends UnpooledDirectByteBuf {
        private final Memory memory;

        Large(Memory memory, int bytes) {
            super(ByteBufAllocator.DEFAULT, memory.bytes().slice(0, bytes), bytes);
            this.memory = memory;
        }

        @Override
        protected void deallocate() {
            super.deallocate();
            if (!IDLE.offerFirst(memory)) {
                memory.arena().close();
            }
        }
    }
}
