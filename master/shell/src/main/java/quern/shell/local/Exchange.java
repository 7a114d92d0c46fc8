package quern.shell.local;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Swaps two paths in one step, which the JDK cannot: a plain rename replaces no directory that has files. */
final class Exchange {
    private static final int AT_FDCWD = -100;
    private static final int RENAME_EXCHANGE = 2;

    private Exchange() {}

    static void swap(Path staged, Path target) {
        Linker linker = Linker.nativeLinker();
        MethodHandle renameat2 = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("renameat2"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT, ADDRESS, JAVA_INT));
        int status;
        try (Arena arena = Arena.ofConfined()) {
            status = (int) renameat2.invokeExact(
                    AT_FDCWD,
                    arena.allocateFrom(staged.toString()),
                    AT_FDCWD,
                    arena.allocateFrom(target.toString()),
                    RENAME_EXCHANGE);
        } catch (Throwable e) {
            throw QuernException.from(e);
        }
        if (status != 0) {
            throw new QuernException(
                    ErrorCode.IO,
                    "The file system will not replace " + target
                            + " in one step. Remove it, or choose another output.");
        }
    }
}
