package quern.master.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replays a process's system calls on one directory, keeping apart what was synced and what only reached the cache. */
final class TracedDisk {
    /** Shows calls that succeeded, with the path of each descriptor, and all text in hexadecimal. */
    static final List<String> STRACE = List.of(
            "strace",
            "-f",
            "--seccomp-bpf",
            "-z",
            "-y",
            "-xx",
            "-s",
            "100000",
            "-e",
            "trace=/^(openat|write|pwrite64|ftruncate|fsync|fdatasync|rename.*|unlink.*)$");

    private static final Pattern CALL = Pattern.compile("\\d+ +(\\w+)\\((.*)\\) += .*");
    private static final Pattern TEXT = Pattern.compile("(?<!AT_FDCWD)[<\"]([\\\\x0-9a-f]+)[>\"]");

    private static final class Inode {
        byte[] cached = {};
        byte[] synced = {};
    }

    private final Path directory;
    private final Map<Path, Inode> cachedEntries = new HashMap<>();
    private Map<Path, Inode> syncedEntries = Map.of();

    TracedDisk(Path directory) {
        this.directory = directory;
    }

    /** Applies one line of the trace, and says whether it synced something here. */
    boolean replay(String line) {
        Matcher call = CALL.matcher(line);
        if (!call.matches()) {
            return false;
        }
        List<byte[]> texts = TEXT.matcher(call.group(2))
                .results()
                .map(text -> HexFormat.of().parseHex(text.group(1).replace("\\x", "")))
                .toList();
        if (texts.isEmpty() || !path(texts.getFirst()).startsWith(directory)) {
            return false;
        }
        Path path = path(texts.getFirst());
        Inode inode = cachedEntries.get(path);
        String lastArgument = call.group(2).substring(call.group(2).lastIndexOf(' ') + 1);
        switch (call.group(1)) {
            case "openat" -> open(path, call.group(2));
            case "write" -> write(inode, inode.cached.length, texts.get(1));
            case "pwrite64" -> write(inode, Integer.parseInt(lastArgument), texts.get(1));
            case "ftruncate" -> inode.cached = Arrays.copyOf(inode.cached, Integer.parseInt(lastArgument));
            case "rename", "renameat", "renameat2" -> cachedEntries.put(path(texts.get(1)), cachedEntries.remove(path));
            case "unlink", "unlinkat" -> cachedEntries.remove(path);
            default -> {
                if (path.equals(directory)) {
                    syncedEntries = Map.copyOf(cachedEntries);
                } else {
                    inode.synced = inode.cached;
                }
                return true;
            }
        }
        return false;
    }

    private void open(Path path, String flags) {
        if (flags.contains("O_CREAT")) {
            cachedEntries.putIfAbsent(path, new Inode());
        }
        if (flags.contains("O_TRUNC")) {
            cachedEntries.get(path).cached = new byte[0];
        }
    }

    private static void write(Inode inode, int offset, byte[] bytes) {
        inode.cached = Arrays.copyOf(inode.cached, Math.max(inode.cached.length, offset + bytes.length));
        System.arraycopy(bytes, 0, inode.cached, offset, bytes.length);
    }

    private static Path path(byte[] text) {
        return Path.of(new String(text, UTF_8));
    }

    /** Writes out the least that a power cut now would leave. */
    void cutPower(Path copy) throws IOException {
        Files.createDirectories(copy);
        for (Map.Entry<Path, Inode> entry : syncedEntries.entrySet()) {
            Files.write(copy.resolve(entry.getKey().getFileName()), entry.getValue().synced);
        }
    }
}
