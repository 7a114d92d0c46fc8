package quern.bench.system;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** Where a system keeps inputs and outputs. Paths are absolute. */
public interface Storage {
    /** Copies a local file in. Reading the files that it returns brings every replica into the page cache. */
    List<Path> load(Path file, String path) throws IOException;

    /** Writes out a job's output, its parts in order. */
    void read(String output, OutputStream out) throws IOException;

    void remove(String path) throws IOException;
}
