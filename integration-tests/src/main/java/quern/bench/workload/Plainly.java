package quern.bench.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import quern.bench.measure.Digest;

/** Works out what a job must write, with the JDK alone. Text is read as Latin-1, so every byte passes through. */
interface Plainly {
    Plainly COPY = lines -> lines;
    Plainly WORD_COUNT = counting(line -> Collections.list(new StringTokenizer(line, " \t\f\013")));
    Plainly URL_COUNT = counting(line -> List.of(line.split(" ", 8)[6]));

    Stream<String> output(Stream<String> lines);

    static Plainly grep(String regex) {
        return lines -> lines.filter(Pattern.compile(regex).asPredicate());
    }

    static Plainly counting(Function<String, List<?>> keysOfLine) {
        return lines -> {
            Map<Object, Long> counts = new HashMap<>();
            lines.forEach(line -> keysOfLine.apply(line).forEach(key -> counts.merge(key, 1L, Long::sum)));
            return counts.entrySet().stream().map(count -> count.getKey() + "\t" + count.getValue());
        };
    }

    default Digest digest(Path input) throws IOException {
        try (Stream<Path> files = Files.walk(input)) {
            Stream<String> output = output(files.filter(Files::isRegularFile).flatMap(Plainly::linesOf));
            return Digest.of(out -> write(output, out));
        }
    }

    private static void write(Stream<String> lines, OutputStream out) throws IOException {
        OutputStream buffered = new BufferedOutputStream(out);
        lines.forEach(line -> {
            try {
                buffered.write((line + "\n").getBytes(ISO_8859_1));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        buffered.flush();
    }

    @SuppressWarnings("StreamResourceLeak") // flatMap closes it.
    private static Stream<String> linesOf(Path file) {
        try {
            if (!file.toString().endsWith(".gz")) {
                return Files.lines(file, ISO_8859_1);
            }
            InputStream text = new GZIPInputStream(new ByteArrayInputStream(Files.readAllBytes(file)));
            return new BufferedReader(new InputStreamReader(text, ISO_8859_1)).lines();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
