import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Deletes from the given jars the native libraries that this kind of machine cannot load. */
final class TrimNatives {
    private static final Pattern NATIVE = Pattern.compile("\\.(so|dll|dylib|jnilib)$");
    private static final Pattern OTHER_SYSTEM = Pattern.compile("(?i)musl|bsd|android|aix|solaris|(?<!\\.so)$");
    private static final Pattern THIS_PROCESSOR = Pattern.compile(
            switch (System.getProperty("os.arch")) {
                case "amd64" -> "amd64|x86_64|linux64";
                case "aarch64" -> "aarch_?64|arm64";
                case String other -> other;
            });

    public static void main(String[] jars) throws IOException {
        for (String jar : jars) {
            try (FileSystem entries = FileSystems.newFileSystem(Path.of(jar));
                    Stream<Path> all = Files.walk(entries.getPath("/"))) {
                for (Path entry : all.filter(path -> isForeign(path.toString())).toList()) {
                    Files.delete(entry);
                }
            }
        }
    }

    private static boolean isForeign(String name) {
        return NATIVE.matcher(name).find()
                && (OTHER_SYSTEM.matcher(name).find()
                        || !THIS_PROCESSOR.matcher(name).find());
    }
}
