package quern.common.settings;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Sizes and durations as people write them. */
public final class Units {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?) ?(?:([kmgt])i?)?b?");
    private static final Pattern DURATION = Pattern.compile("(?i)(\\d{1,9}) ?(ms|s|m|h|d)");
    private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Units() {}

    /** Reads {@code 4096}, {@code 64k} or {@code 1.5GiB}. Every unit is a power of 1024. */
    public static long parseSize(String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (!size.matches()) {
            throw new QuernException(ErrorCode.INVALID, "'" + text + "' is not a size such as 512KiB or 64MiB.");
        }
        int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        return (long) (Double.parseDouble(size.group(1)) * (1L << (10 * power)));
    }

    public static Duration parseDuration(String text) {
        Matcher duration = DURATION.matcher(text.strip());
        if (!duration.matches()) {
            throw new QuernException(ErrorCode.INVALID, "'" + text + "' is not a duration such as 500ms, 30s or 5m.");
        }
        long count = Long.parseLong(duration.group(1));
        return switch (duration.group(2).toLowerCase(Locale.ROOT)) {
            case "ms" -> Duration.ofMillis(count);
            case "s" -> Duration.ofSeconds(count);
            case "m" -> Duration.ofMinutes(count);
            case "h" -> Duration.ofHours(count);
            default -> Duration.ofDays(count);
        };
    }

    public static String formatSize(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return tenths((double) bytes / (1L << (10 * power))) + " " + SIZE_UNITS.get(power);
    }

    public static String formatDuration(Duration duration) {
        long millis = duration.toMillis();
        if (millis < 1000) {
            return millis + " ms";
        }
        if (millis < 120_000) {
            return tenths(millis / 1e3) + " s";
        }
        return millis < 7_200_000 ? tenths(millis / 60e3) + " min" : tenths(millis / 3600e3) + " h";
    }

    private static String tenths(double value) {
        long tenths = Math.round(value * 10);
        return tenths % 10 == 0 ? Long.toString(tenths / 10) : tenths / 10 + "." + tenths % 10;
    }
}
