package quern.shell.cli;

import picocli.CommandLine.ITypeConverter;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.StoreSettings;
import quern.common.settings.Units;

/** Readers of option values that plain numbers do not cover. */
public final class Converters {
    private Converters() {}

    /** A size of at least one byte, such as 64MiB. */
    public static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            long bytes = Units.parseSize(text);
            if (bytes < 1) {
                throw new QuernException(ErrorCode.USAGE, "'" + text + "' is less than one byte.");
            }
            return bytes;
        }
    }

    /** A whole number from 0. */
    public static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return atLeast(0, text);
        }
    }

    /** A whole number from 1. */
    public static final class Positive implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return atLeast(1, text);
        }
    }

    /** A number of copies, within what the store allows. */
    public static final class Replicas implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return StoreSettings.REPLICAS.parser().apply(text);
        }
    }

    private static int atLeast(int least, String text) {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
            throw new QuernException(
                    ErrorCode.USAGE, "'" + text + "' is not a whole number of at least " + least + ".");
        }
        return Integer.parseInt(text);
    }
}
