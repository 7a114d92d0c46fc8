package quern.engine.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.apache.commons.io.function.IOSupplier;
import quern.engine.failure.TaskAbort;

/** A library's decoder over stored bytes. Whatever it complains of is wrong with the file, and no retry can help. */
final class DecodedStream extends BlockInputStream {
    private final String complaint;
    private final InputStream decoder;

    DecodedStream(String complaint, IOSupplier<InputStream> opener) {
        this.complaint = complaint;
        try {
            this.decoder = opener.get();
        } catch (IOException e) {
            throw abort(complaint, e);
        }
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        try {
            return decoder.read(target, offset, length);
        } catch (IOException e) {
            throw abort(complaint, e);
        }
    }

    @Override
    public void close() throws IOException {
        decoder.close();
    }

    private static TaskAbort abort(String complaint, IOException cause) {
        return TaskAbort.input(
                complaint + " (" + Objects.toString(cause.getMessage(), "it ends too soon") + ").", null);
    }
}
