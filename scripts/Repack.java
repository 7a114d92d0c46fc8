import java.io.BufferedOutputStream;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Copies jars into the directory that is named first, without other machines' native libraries. The copies are not
 * compressed: they load faster, and the bundle's archive compresses them better than a jar can.
 */
final class Repack {
    private static final Pattern NATIVE = Pattern.compile("\\.(so|dll|dylib|jnilib)$");
    private static final Pattern OTHER_SYSTEM = Pattern.compile("(?i)musl|bsd|android|aix|solaris|(?<!\\.so)$");
    private static final Pattern THIS_PROCESSOR = Pattern.compile(
            switch (System.getProperty("os.arch")) {
                case "amd64" -> "amd64|x86_64|linux64";
                case "aarch64" -> "aarch_?64|arm64";
                case String other -> other;
            });

    public static void main(String[] args) throws IOException {
        for (String name : List.of(args).subList(1, args.length)) {
            Path jar = Path.of(name);
            copy(jar, Path.of(args[0]).resolve(jar.getFileName()));
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (ZipFile in = new ZipFile(from.toFile());
                URLClassLoader classes =
                        new URLClassLoader(new URL[] {from.toUri().toURL()});
                ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(to)))) {
            ClassFile format = ClassFile.of(
                    ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                    ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(classes)));
            for (ZipEntry entry : Collections.list(in.entries())) {
                if (!isForeign(entry.getName())) {
                    byte[] content = in.getInputStream(entry).readAllBytes();
                    store(entry, entry.getName().endsWith(".class") ? cacheable(content, format) : content, out);
                }
            }
        }
    }

    private static boolean isForeign(String name) {
        return NATIVE.matcher(name).find()
                && (OTHER_SYSTEM.matcher(name).find()
                        || !THIS_PROCESSOR.matcher(name).find());
    }

    /** The start-up cache takes no class without stack maps, and picocli's, which every process loads, have none. */
    private static byte[] cacheable(byte[] content, ClassFile format) {
        ClassModel model = format.parse(content);
        if (model.majorVersion() >= ClassFile.JAVA_6_VERSION) {
            return content;
        }
        ClassTransform relabel = (builder, element) -> builder.with(
                element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element);
        return format.transformClass(
                model, relabel.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
    }

    private static void store(ZipEntry original, byte[] content, ZipOutputStream out) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(content);
        ZipEntry entry = new ZipEntry(original.getName());
        entry.setTime(original.getTime());
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(content.length);
        entry.setCrc(checksum.getValue());
        out.putNextEntry(entry);
        out.write(content);
    }
}
