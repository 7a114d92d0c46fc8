package quern.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import quern.api.BadInputException;
import quern.api.Bytes;
import quern.api.Emitter;
import quern.api.InputPart;
import quern.api.Output;
import quern.api.TaskContext;
import quern.common.job.InputRange;
import quern.common.job.TaskFailure.BadRecord;
import quern.engine.text.Compressors;

/** One range of one file, as an input format sees it. */
public final class FilePart<T> implements InputPart<T> {

    private final MapInput input;
    private final InputRange range;
    private final String path;
    private final SeekableByteChannel file;
    private final LongConsumer onRead;
    private final Emitter<T> out;
    private @Nullable T recordAtHand;
    private long offsetAtHand = -1;

    /** The listener hears the position in the file after each read. */
    public FilePart(MapInput input, InputRange range, SeekableByteChannel file, LongConsumer onRead, Emitter<T> out) {
        this.input = input;
        this.range = range;
        this.path = range.file().path();
        this.file = file;
        this.onRead = onRead;
        this.out = out;
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public long fileSize() {
        return range.file().size();
    }

    @Override
    public long offset() {
        return range.offset();
    }

    @Override
    public long length() {
        return range.length();
    }

    @Override
    public TaskContext context() {
        return input.context();
    }

    @Override
    public InputStream openAt(long position) {
        return new StoredStream(file, position, onRead);
    }

    @Override
    public InputStream openDecompressed() {
        Output.Compression method = Compressors.of(path);
        if (method == Output.Compression.NONE || fileSize() == 0) {
            return openAt(0);
        }
        return new DecodedStream(
                path + " is truncated, or is not a " + method.suffix() + " file",
                () -> Compressors.decompress(method, openAt(0)));
    }

    @Override
    public void forEachLine(ObjLongConsumer<Bytes> action) throws IOException {
        readLines(TextFile.of(this, input), null, action);
    }

    @Override
    public void forEachLineMatching(String regex, ObjLongConsumer<Bytes> action) throws IOException {
        LineMatcher matcher = input.matchers().computeIfAbsent(regex, LineMatcher::new);
        TextFile text = TextFile.of(this, input);
        readLines(text, matcher.candidatesIn(text.charset()), (line, offset) -> {
            if (matcher.matches(line)) {
                action.accept(line, offset);
            } else {
                input.records().increment();
            }
        });
    }

    /** A file that cannot be split is read whole by its first part. */
    private void readLines(TextFile text, @Nullable Sieve candidates, ObjLongConsumer<Bytes> action)
            throws IOException {
        if (text.splittable()) {
            text.forEachLine(offset(), offset() + length(), candidates, action);
        } else if (offset() == 0) {
            text.forEachLine(0, text.end(), candidates, action);
        }
    }

    @Override
    public void emit(T record, long offset) {
        if (input.badRecords().contains(path, offset)) {
            return;
        }
        recordAtHand = record;
        offsetAtHand = offset;
        input.records().increment();
        try {
            out.emit(record);
        } catch (Exception | AssertionError | StackOverflowError e) {
            input.badRecords().add(describe(record, offset), e);
        }
        offsetAtHand = -1;
    }

    @Override
    public void reject(Bytes text, long offset, String reason) {
        if (!input.badRecords().contains(path, offset)) {
            input.badRecords().add(describe(text, offset), new BadInputException(reason));
        }
    }

    /** The record that the job's code is working on. Another thread may ask, of a task that is stuck. */
    public @Nullable BadRecord recordAtHand() {
        T record = recordAtHand;
        long offset = offsetAtHand;
        return record == null || offset < 0 ? null : describe(record, offset);
    }

    private BadRecord describe(Object record, long offset) {
        Bytes text =
                record instanceof Bytes bytes ? bytes : Bytes.of(spell(record).getBytes(UTF_8));
        return new BadRecord(path, offset, text.preview());
    }

    /** A record that holds binary bytes has no text, which must not hide the failure that is being reported. */
    private static String spell(Object record) {
        try {
            return String.valueOf(record);
        } catch (RuntimeException _) {
            return "a " + record.getClass().getName();
        }
    }
}
