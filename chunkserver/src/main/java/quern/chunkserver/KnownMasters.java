package quern.chunkserver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.MasterClient;
import quern.common.io.DurableFiles;
import quern.common.json.Json;
import quern.common.rpc.Address;
import tools.jackson.core.JacksonException;

/**
 * Keeps the masters that a node has learned of in its directories, so that it can start while those that it is told of
 * are down. A node that is told of others than before starts from those alone.
 */
final class KnownMasters {
    private static final Logger LOG = LoggerFactory.getLogger(KnownMasters.class);
    private static final String FILE = "masters.json";
    private static final String FORMAT = "quern-known-masters 1";

    private record Stored(String format, List<Address> told, List<Address> learned) {}

    private final MasterClient master;
    private final Supplier<List<Path>> directories;
    private final List<Address> told;
    private List<Address> saved;

    /** Adds what the directories hold to the client's masters. */
    KnownMasters(MasterClient master, Supplier<List<Path>> directories) {
        this.master = master;
        this.directories = directories;
        told = master.masters();
        directories.get().forEach(directory -> recall(directory.resolve(FILE)));
        saved = master.masters();
    }

    private void recall(Path file) {
        try {
            byte[] json = Files.readAllBytes(file);
            Stored stored = Json.MAPPER.readValue(json, Stored.class);
            if (FORMAT.equals(stored.format()) && told.equals(stored.told())) {
                master.consider(stored.learned());
            }
        } catch (NoSuchFileException nothingLearned) {
            LOG.debug("There is no {}.", file);
        } catch (IOException | JacksonException e) {
            LOG.warn("Ignoring {}: {}", file, e.getMessage());
        }
    }

    void saveIfChanged() {
        List<Address> learned = master.masters();
        if (learned.equals(saved)) {
            return;
        }
        saved = learned;
        byte[] json = Json.MAPPER.writeValueAsBytes(new Stored(FORMAT, told, learned));
        for (Path directory : directories.get()) {
            try {
                DurableFiles.replace(directory.resolve(FILE), json);
            } catch (IOException e) {
                LOG.warn("Cannot note the masters in {}: {}", directory, e.getMessage());
            }
        }
    }
}
