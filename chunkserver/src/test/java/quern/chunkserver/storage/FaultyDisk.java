package quern.chunkserver.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;

/** A disk that can fail, or lose its power: then what was not synced is kept, torn or lost at random. */
public final class FaultyDisk implements Disk {
    private static final int SECTOR_BYTES = 512;

    /** A file's content, whatever its name. */
    private static final class Inode {
        byte[] written = {};
        byte[] synced = {};
    }

    private final Disk real = new LocalDisk();
    private final Map<Path, Inode> names = new TreeMap<>();
    private final Map<Path, Inode> syncedNames = new TreeMap<>();
    private final Set<Path> everNamed = new HashSet<>();
    private long stepsUntilCut = Long.MAX_VALUE;
    private Path failing;
    private volatile Runnable beforeDeleting = () -> {};

    public void beforeDeleting(Runnable action) {
        beforeDeleting = action;
    }

    public synchronized void failBelow(Path directory) {
        failing = directory;
    }

    synchronized void cutPowerAfter(int steps) {
        stepsUntilCut = steps;
    }

    synchronized boolean isOff() {
        return stepsUntilCut < 0;
    }

    /** Leaves on the real disk one of the states that the cut could have left. */
    synchronized void restorePower(SplittableRandom random) throws IOException {
        for (Path path : new TreeSet<>(everNamed)) {
            Inode survivor = (random.nextInt(3) == 0 ? names : syncedNames).get(path);
            Files.deleteIfExists(path);
            names.remove(path);
            if (survivor != null) {
                Inode found = new Inode();
                found.written = tear(survivor, random);
                found.synced = found.written;
                Files.write(path, found.written);
                names.put(path, found);
            }
        }
        syncedNames.clear();
        syncedNames.putAll(names);
        stepsUntilCut = Long.MAX_VALUE;
    }

    private static byte[] tear(Inode inode, SplittableRandom random) {
        byte[] torn = Arrays.copyOf(inode.synced, random.nextInt(inode.synced.length, inode.written.length + 1));
        for (int start = 0; start < torn.length; start += SECTOR_BYTES) {
            if (random.nextBoolean()) {
                System.arraycopy(inode.written, start, torn, start, Math.min(SECTOR_BYTES, torn.length - start));
            }
        }
        return torn;
    }

    private void step(Path path) throws IOException {
        if (--stepsUntilCut < 0 || (failing != null && path.startsWith(failing))) {
            throw new IOException("Input/output error");
        }
    }

    @Override
    public synchronized Output create(Path file) throws IOException {
        step(file);
        Output output = real.create(file);
        Inode inode = new Inode();
        names.put(file, inode);
        everNamed.add(file);
        return new Output() {
            @Override
            public void write(ByteBuffer bytes, long position) throws IOException {
                synchronized (FaultyDisk.this) {
                    step(file);
                    output.write(bytes, position);
                    inode.written = Arrays.copyOf(
                            inode.written, Math.max(inode.written.length, (int) position + bytes.remaining()));
                    bytes.get(bytes.position(), inode.written, (int) position, bytes.remaining());
                }
            }

            @Override
            public void sync() throws IOException {
                synchronized (FaultyDisk.this) {
                    step(file);
                    inode.synced = inode.written;
                }
            }

            @Override
            public void close() throws IOException {
                output.close();
            }
        };
    }

    @Override
    public Output createBulk(Path file) throws IOException {
        return create(file);
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        step(from);
        real.rename(from, to);
        names.put(to, names.remove(from));
        everNamed.add(to);
    }

    @Override
    public synchronized void deleteIfExists(Path file) throws IOException {
        beforeDeleting.run();
        step(file);
        real.deleteIfExists(file);
        names.remove(file);
    }

    @Override
    public synchronized void sync(Path path) throws IOException {
        step(path);
        syncedNames.keySet().removeIf(name -> name.getParent().equals(path));
        names.forEach((name, inode) -> {
            if (name.getParent().equals(path)) {
                syncedNames.put(name, inode);
            } else if (name.equals(path)) {
                inode.synced = inode.written;
            }
        });
    }
}
