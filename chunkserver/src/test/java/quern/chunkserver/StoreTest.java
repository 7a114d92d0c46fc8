package quern.chunkserver;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import quern.common.store.LocatedFile;

/** Gives each test a store with no nodes yet. */
abstract class StoreTest {
    @TempDir
    Path root;

    TestStore store;

    @BeforeEach
    void startMaster() {
        store = new TestStore(root);
    }

    @AfterEach
    void stopEverything() {
        store.close();
    }

    static List<Long> ids(LocatedFile file) {
        return file.chunks().stream().map(located -> located.chunk().id()).toList();
    }
}
