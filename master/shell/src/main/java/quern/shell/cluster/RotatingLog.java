package quern.shell.cluster;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A log that moves its lines to FILE.1 when it is full, and older ones on up to FILE.4. It copies and truncates, so
 * that standard error, with the last words of a dying JVM, can be appended to the same file.
 */
final class RotatingLog extends FileOutputStream {
    private static final int OLD_FILES = 4;

    private final Path file;
    private final long fullBytes;

    RotatingLog(Path file, long fullBytes) throws IOException {
        super(file.toFile(), true);
        this.file = file;
        this.fullBytes = fullBytes;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        super.write(bytes, offset, length);
        if (length > 0 && bytes[offset + length - 1] == '\n' && Files.size(file) >= fullBytes) {
            rotate();
        }
    }

    private void rotate() throws IOException {
        try {
            for (int age = OLD_FILES - 1; age >= 1; age--) {
                if (Files.exists(old(age))) {
                    Files.move(old(age), old(age + 1), REPLACE_EXISTING);
                }
            }
            Files.copy(file, old(1), REPLACE_EXISTING);
        } finally {
            new FileOutputStream(file.toFile()).close(); // Even if the disk has no room for the copy.
        }
    }

    private Path old(int age) {
        return file.resolveSibling(file.getFileName() + "." + age);
    }
}
