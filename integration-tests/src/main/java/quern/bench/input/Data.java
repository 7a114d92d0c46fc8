package quern.bench.input;

import java.io.IOException;
import java.nio.file.Path;

/** An input that can be made at any size: one file, or a directory of them. */
public sealed interface Data permits Kind, Corpus {
    String name();

    void create(Path path, long seed, long size) throws IOException;
}
