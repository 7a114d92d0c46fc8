package quern.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;
import quern.api.BadInputException;
import quern.api.Bytes;
import quern.api.Emitter;
import quern.api.InputPart;
import quern.api.TaskContext;
import quern.common.job.InputRange;
import quern.common.job.TaskFailure.BadRecord;

/** One range of one file, as an input format sees it. */
public final class FilePart<T> implements InputPart<T> {
    private static final int SAMPLE_BYTES = 4 << 20;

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
        return Compression.suffixOf(path)
                .filter(_ -> fileSize() > 0)
                .<InputStream>map(suffix -> new DecodedStream(
                        path + " is truncated, or is not a " + suffix + " file",
                        () -> Compression.decompress(suffix, openAt(0))))
                .orElseGet(() -> openAt(0));
    }

    @Override
    public void forEachLine(ObjLongConsumer<Bytes> action) throws IOException {
        readLines(_ -> {}, action);
    }

    @Override
    public void forEachLineMatching(String regex, ObjLongConsumer<Bytes> action) throws IOException {
        LineMatcher matcher = input.matchers().computeIfAbsent(regex, LineMatcher::new);
        readLines(matcher::look, (line, offset) -> {
            if (matcher.matches(line)) {
                action.accept(line, offset);
            } else {
                input.records().increment();
            }
        });
    }

    /** A file that is compressed or in UTF-16 cannot be entered in the middle, so its first part reads all of it. */
    private void readLines(Consumer<Bytes> onRefill, ObjLongConsumer<Bytes> action) throws IOException {
        boolean compressed = Compression.suffixOf(path).isPresent();
        if (compressed && offset() > 0) {
            return;
        }
        byte[] buffer = input.memory().bytes(LineReader.BUFFER_BYTES, LineReader.BUFFER_BYTES);
        try (InputStream whole = new BufferedInputStream(openDecompressed(), 2)) {
            Optional<Charset> wide = wideCharset(whole);
            if (!compressed && wide.isEmpty()) {
                new LineReader(
                                openAt(LineReader.firstByteFor(offset())),
                                path,
                                buffer,
                                input.maxLineBytes(),
                                input.charset(),
                                onRefill)
                        .read(offset(), offset() + length(), action);
            } else if (offset() == 0) {
                InputStream text = wide.map(charset -> toUtf8(whole, charset)).orElse(whole);
                new LineReader(
                                text,
                                path,
                                buffer,
                                input.maxLineBytes(),
                                wide.isEmpty() ? input.charset() : UTF_8,
                                onRefill)
                        .read(0, input.sampling() ? SAMPLE_BYTES : Long.MAX_VALUE, action);
            }
        }
        input.memory().giveBack(buffer);
    }

    /** The file's encoding, if it is one in which a line feed is not one byte. */
    private Optional<Charset> wideCharset(InputStream whole) throws IOException {
        if (!Arrays.equals("\n".getBytes(input.charset()), new byte[] {'\n'})) {
            return Optional.of(input.charset());
        }
        whole.mark(2);
        int mark = whole.read() << Byte.SIZE | whole.read();
        whole.reset();
        return mark == 0xFEFF || mark == 0xFFFE ? Optional.of(StandardCharsets.UTF_16) : Optional.empty();
    }

    private InputStream toUtf8(InputStream text, Charset charset) {
        return new DecodedStream(
                path + " is not valid " + charset,
                () -> ReaderInputStream.builder()
                        .setReader(new InputStreamReader(text, charset.newDecoder()))
                        .setCharset(UTF_8)
                        .get());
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
        Bytes text = record instanceof Bytes bytes
                ? bytes
                : Bytes.of(String.valueOf(record).getBytes(UTF_8));
        return new BadRecord(path, offset, text.preview());
    }
}
