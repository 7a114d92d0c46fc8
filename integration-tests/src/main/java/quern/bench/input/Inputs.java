package quern.bench.input;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import quern.common.io.DurableFiles;

/** Input files, each generated once and then kept. */
public record Inputs(Path directory, long seed) {
    public Path file(Kind kind, long size) throws IOException {
        Path file = directory.resolve(kind.name().toLowerCase(Locale.ROOT) + "-" + size + "-seed" + seed + ".txt");
        if (!Files.exists(file)) {
            Files.createDirectories(directory);
            DurableFiles.replace(file, out -> kind.generate(seed, size, out));
        }
        return file;
    }
}
