package quern.worker.shuffle;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.rpc.Call;
import quern.common.rpc.Routes;
import quern.engine.shuffle.MapOutputFile;
import quern.engine.shuffle.Segment;
import quern.worker.disk.WorkDirectories;

/** The finished map outputs that a node holds, and the server that hands out their segments. Safe across threads. */
public final class MapOutputs {
    private static final Logger LOG = LoggerFactory.getLogger(MapOutputs.class);

    private final Map<AttemptId, Path> held = new ConcurrentHashMap<>();

    public void route(Routes routes, Executor executor) {
        routes.on(FetchSegments.class, executor, this::serve);
    }

    public void add(AttemptId attempt, Path file) {
        held.put(attempt, file);
    }

    public List<AttemptId> list() {
        return List.copyOf(held.keySet());
    }

    public void delete(AttemptId attempt) {
        Path output = held.remove(attempt);
        if (output != null) {
            WorkDirectories.discard(output);
        }
    }

    public void deleteIf(Predicate<AttemptId> unneeded) {
        held.keySet().stream().filter(unneeded).forEach(this::delete);
    }

    private void serve(FetchSegments request, Call<List<Long>> call) {
        if (request.slices().stream().anyMatch(slice -> slice.offset() < 0)) {
            throw new QuernException(ErrorCode.INVALID, "A slice cannot start before its segment.");
        }
        ByteBuf payload = ByteBufAllocator.DEFAULT.directBuffer(0, FetchSegments.SLICE_BYTES);
        List<Long> sizes = new ArrayList<>();
        for (FetchSegments.Slice slice : request.slices()) {
            OptionalLong size = append(slice, request.partition(), payload);
            if (size.isEmpty()) {
                break;
            }
            sizes.add(size.getAsLong());
        }
        call.reply(sizes, payload);
    }

    /** Returns the size of the slice's segment, or nothing if the payload has no room for the slice. */
    private OptionalLong append(FetchSegments.Slice slice, int partition, ByteBuf payload) {
        Path output = held.get(slice.output());
        if (output == null) {
            return OptionalLong.of(FetchSegments.MISSING);
        }
        int start = payload.writerIndex();
        try (FileChannel file = FileChannel.open(output)) {
            Segment segment = MapOutputFile.segment(file, partition);
            int length = slice.length(segment.bytes());
            if (length > payload.maxWritableBytes()) {
                return OptionalLong.empty();
            }
            for (int done = 0; done < length; done = payload.writerIndex() - start) {
                if (payload.writeBytes(file, segment.offset() + slice.offset() + done, length - done) < 0) {
                    throw new EOFException("it is cut short");
                }
            }
            return OptionalLong.of(segment.bytes());
        } catch (IOException | QuernException e) {
            if (held.containsKey(slice.output())) {
                LOG.warn("Cannot read the map output {}: {}", output, e.toString());
            }
            payload.writerIndex(start);
            return OptionalLong.of(FetchSegments.MISSING);
        }
    }
}
