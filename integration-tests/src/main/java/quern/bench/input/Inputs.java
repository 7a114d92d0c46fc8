package quern.bench.input;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import quern.common.io.FileTrees;

/** Input files and directories, each generated once and then kept. */
public record Inputs(Path directory, long seed) {
    public Path file(Data data, long size) throws IOException {
        Path file = directory.resolve(data.name().toLowerCase(Locale.ROOT) + "-" + size + "-seed" + seed);
        if (!Files.exists(file)) {
            Path unfinished = Files.createDirectories(directory).resolve("unfinished");
            FileTrees.delete(unfinished);
            data.create(unfinished, seed, size);
            Files.move(unfinished, file);
        }
        return file;
    }
}
