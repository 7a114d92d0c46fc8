package quern.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.InputPart;
import quern.api.Output;
import quern.engine.text.Compressors;

/**
 * An input file as lines. One that is compressed or in UTF-16 is decoded as a stream, so it cannot be entered in the
 * middle, and its offsets count decoded bytes.
 */
public final class TextFile {
    /** How much of such a stream a sample reads. */
    private static final int SAMPLE_BYTES = 4 << 20;

    private static final int MARK_BYTES = 4;

    private final InputPart<?> part;
    private final MapInput input;
    private final Optional<Charset> wide;
    private final Charset charset;

    private TextFile(InputPart<?> part, MapInput input, String start) {
        this.part = part;
        this.input = input;
        Charset stored = markedBy(start).orElse(input.charset());
        this.wide = Optional.of(stored).filter(TextFile::isWide);
        this.charset = wide.isPresent() ? UTF_8 : stored;
    }

    /** The encoding whose byte order mark these hexadecimal digits start with. */
    private static Optional<Charset> markedBy(String start) {
        if (start.equals("fffe0000") || start.equals("0000feff")) {
            return Optional.of(StandardCharsets.UTF_32);
        }
        if (start.startsWith("fffe") || start.startsWith("feff")) {
            return Optional.of(StandardCharsets.UTF_16);
        }
        return start.startsWith("efbbbf") ? Optional.of(UTF_8) : Optional.empty();
    }

    /** Looks for a byte order mark. */
    public static TextFile of(InputPart<?> part, MapInput input) throws IOException {
        try (InputStream whole = part.openDecompressed()) {
            return new TextFile(part, input, HexFormat.of().formatHex(whole.readNBytes(MARK_BYTES)));
        }
    }

    /** Whether a line feed is other than its one ASCII byte. Such text is read as UTF-8. */
    public static boolean isWide(Charset charset) {
        return charset.canEncode() && !Arrays.equals("\n".getBytes(charset), new byte[] {'\n'});
    }

    public String path() {
        return part.path();
    }

    /** The encoding of the lines. */
    public Charset charset() {
        return charset;
    }

    public int maxLineBytes() {
        return input.maxLineBytes();
    }

    public boolean splittable() {
        return wide.isEmpty() && Compressors.of(path()) == Output.Compression.NONE;
    }

    /** Where reading stops. */
    public long end() {
        return splittable() ? part.fileSize() : input.sampling() ? SAMPLE_BYTES : Long.MAX_VALUE;
    }

    /** Gives each line that starts from {@code from} up to {@code to}. Only a splittable file can start past 0. */
    public void forEachLine(long from, long to, ObjLongConsumer<Bytes> action) throws IOException {
        forEachLine(from, to, null, action);
    }

    void forEachLine(long from, long to, @Nullable Sieve candidates, ObjLongConsumer<Bytes> action) throws IOException {
        int padded = LineReader.BUFFER_BYTES + Sieve.PADDING_BYTES;
        byte[] buffer = input.memory().bytes(padded, padded);
        try (InputStream text = splittable() ? part.openAt(LineReader.firstByteFor(from)) : openDecoded()) {
            LineReader reader = new LineReader(text, path(), buffer, input.maxLineBytes(), charset, candidates);
            reader.read(from, to, action);
            input.records().add(reader.passedOver());
        }
        input.memory().giveBack(buffer);
    }

    private InputStream openDecoded() throws IOException {
        InputStream whole = part.openDecompressed();
        if (wide.isEmpty()) {
            return whole;
        }
        return new DecodedStream(
                path() + " is not valid " + wide.get(),
                () -> ReaderInputStream.builder()
                        .setReader(new InputStreamReader(
                                new BufferedInputStream(whole, LineReader.BUFFER_BYTES),
                                wide.get().newDecoder()))
                        .setCharset(UTF_8)
                        .get());
    }
}
