package quern.bench.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import quern.common.io.DurableFiles;

/**
 * What a text holds, whatever the order of its lines.
 *
 * @param hash the sum of the lines' hashes
 * @param ascending whether the lines were in byte order
 */
public record Digest(long lines, long bytes, long hash, boolean ascending) implements Summary {
    public static Digest of(DurableFiles.Content text) throws IOException {
        DigestStream stream = new DigestStream();
        text.writeTo(stream);
        return stream.finish();
    }

    public static Digest of(Path file) throws IOException {
        return of(out -> Files.copy(file, out));
    }

    @Override
    public void requireSame(Summary expected, String whose) {
        if (!(expected instanceof Digest other && lines == other.lines && bytes == other.bytes && hash == other.hash)) {
            throw new WrongOutputException(whose + " is " + this + ", not " + expected + ".");
        }
    }

    /** This digest, if it is that of the input's lines in byte order. */
    public Digest requireSorted(Digest input, String whose) {
        requireSame(input, whose);
        if (!ascending) {
            throw new WrongOutputException(whose + " is out of order.");
        }
        return this;
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(hash) + " (" + lines + " lines)";
    }
}
