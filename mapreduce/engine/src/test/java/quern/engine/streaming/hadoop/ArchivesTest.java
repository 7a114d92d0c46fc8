package quern.engine.streaming.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest {
    @TempDir
    Path directory;

    /** Each entry is NAME, NAME>TARGET for a symbolic link, or NAME=TARGET for a hard one. */
    private void unpack(String entries) throws IOException {
        Path archive = directory.resolve("a.tar");
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(Files.newOutputStream(archive))) {
            for (String text : entries.split(" ", -1)) {
                String[] names = text.replace(
                                "OUTSIDE", directory.resolve("outside").toString())
                        .split("[>=]", -1);
                byte kind = text.contains(">")
                        ? TarConstants.LF_SYMLINK
                        : text.contains("=") ? TarConstants.LF_LINK : TarConstants.LF_NORMAL;
                TarArchiveEntry entry = new TarArchiveEntry(names[0], kind, true);
                entry.setLinkName(names.length > 1 ? names[1] : "");
                tar.putArchiveEntry(entry);
                tar.closeArchiveEntry();
            }
        }
        Archives.unpack(archive, directory.resolve("task"), () -> {});
    }

    @Test
    void linksWorkAndFilesAreExecutable() throws IOException {
        unpack("./bin/tool>../lib/tool ./lib/tool copies/tool=./lib/tool");

        assertThat(directory.resolve("task/bin/tool")).isSymbolicLink().isExecutable();
        assertThat(directory.resolve("task/copies/tool")).isRegularFile().isExecutable();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../outside/new",
                "a/../../outside/new",
                "OUTSIDE/new",
                "door>OUTSIDE door/new",
                "door>OUTSIDE door/new>x",
                "door/new>x door>OUTSIDE",
                "copy=OUTSIDE/old",
                "door>OUTSIDE copy=door/old"
            })
    void nothingOutsideIsTouched(String entries) throws IOException {
        Path outside = Files.createDirectory(directory.resolve("outside"));
        Files.writeString(outside.resolve("old"), "kept");

        assertThatThrownBy(() -> unpack(entries)).isInstanceOf(IOException.class);

        assertThat(outside.toFile().list()).containsExactly("old");
        assertThat(directory.resolve("task/copy")).doesNotExist();
    }
}
