package quern.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Plan;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

class CompressedFilesTest {
    private static final Job COPY =
            args -> Plan.read(Input.lines(args.inputs())).write(Output.text(args.output()));
    private static final String TEXT =
            IntStream.range(0, 40).mapToObj(i -> "line é " + i * 7919 + "\n").collect(Collectors.joining());

    @ParameterizedTest
    @ValueSource(strings = {".gz", ".zst", ".bz2", ".deflate"})
    void everyConcatenatedMemberIsRead(String suffix) throws IOException {
        byte[] file = concat(compress(suffix, "a\nb"), compress(suffix, ""), compress(suffix, "c\n" + TEXT));

        assertThat(copy("in" + suffix.toUpperCase(Locale.ROOT), file)
                        .splitBytes(7)
                        .run()
                        .text())
                .isEqualTo("a\nbc\n" + TEXT);
    }

    @ParameterizedTest
    @ValueSource(strings = {".gz", ".zst", ".bz2", ".deflate"})
    void aFileCutAnywhereButBetweenMembersFailsByName(String suffix) throws IOException {
        byte[] first = compress(suffix, "a\n");
        byte[] file = concat(first, compress(suffix, TEXT));
        for (int length = 1; length < file.length; length++) {
            if (length != first.length) {
                assertThatThrownBy(
                                copy("cut" + suffix, Arrays.copyOf(file, length))
                                        .skipBadRecords(9)::run,
                                "cut at %d",
                                length)
                        .hasMessageContaining("cut" + suffix + " is truncated");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".gz", ".zst", ".bz2", ".deflate"})
    void otherBytesUnderThatNameOrAfterTheLastMemberFail(String suffix) throws IOException {
        byte[] plain = TEXT.getBytes(UTF_8);
        for (byte[] file : List.of(plain, concat(compress(suffix, "a\n"), plain))) {
            assertThatThrownBy(copy("in" + suffix, file)::run).hasMessageContaining("is not a " + suffix + " file");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".gz", ".zst", ".bz2", ".deflate"})
    void anEmptyFileHasNoLines(String suffix) throws IOException {
        assertThat(copy("a" + suffix, new byte[0])
                        .input("b" + suffix, compress(suffix, ""))
                        .run()
                        .bytes())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"gzip,.gz", "zstd,.zst", "bzip2,.bz2", "deflate,.deflate"})
    void outputIsCompressedAndNamedSo(String method, String suffix) throws IOException {
        for (String text : List.of("", TEXT.repeat(500))) {
            JobOutput output = copy("in", text.getBytes(UTF_8)).compress(method).run();

            assertThat(output.parts()).containsOnlyKeys("part-00000" + suffix);
            assertThat(output.counter("output.bytes")).isEqualTo(output.bytes().length);
            assertThat(decompress(suffix, output.bytes())).isEqualTo(text);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void utf16WithAMarkBecomesUtf8(String name) throws IOException {
        byte[] file = "\uFEFFé\u0a0a\r\n😀\n".getBytes(Charset.forName(name));

        for (int splitBytes = 1; splitBytes <= file.length; splitBytes++) {
            assertThat(copy("in", file).splitBytes(splitBytes).run().text()).isEqualTo("é\u0a0a\n😀\n");
        }
        assertThat(copy("in.gz", compress(".gz", file)).run().text()).isEqualTo("é\u0a0a\n😀\n");
        assertThatThrownBy(copy("odd", Arrays.copyOf(file, file.length - 1))::run)
                .hasMessageContaining("odd is not valid UTF-16");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-32BE", "ISO-8859-1"})
    void textKeepsItsMeaningThroughAShuffle(String name) {
        Charset charset = Charset.forName(name);
        Job sort =
                args -> Plan.read(Input.lines(args.inputs())).sort(Codec.BYTES).write(Output.jsonLines(args.output()));

        assertThat(JobTester.of(() -> sort)
                        .input("in", "é\na\n".getBytes(charset))
                        .encoding(charset)
                        .run()
                        .lines())
                .containsExactly("{\"value\":\"a\"}", "{\"value\":\"é\"}");
    }

    private static JobTester copy(String path, byte[] file) {
        return JobTester.of(() -> COPY).input(path, file);
    }

    private static byte[] compress(String suffix, String text) throws IOException {
        return compress(suffix, text.getBytes(UTF_8));
    }

    private static byte[] compress(String suffix, byte[] plain) throws IOException {
        if (suffix.equals(".zst")) {
            return Zstd.compress(plain);
        }
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream out = switch (suffix) {
            case ".gz" -> new GZIPOutputStream(file);
            case ".bz2" -> new BZip2CompressorOutputStream(file, 1);
            default -> new DeflaterOutputStream(file);
        }) {
            out.write(plain);
        }
        return file.toByteArray();
    }

    private static String decompress(String suffix, byte[] file) throws IOException {
        InputStream stored = new ByteArrayInputStream(file);
        try (InputStream in = switch (suffix) {
            case ".gz" -> new GZIPInputStream(stored);
            case ".zst" -> new ZstdInputStream(stored);
            case ".bz2" -> new BZip2CompressorInputStream(stored);
            default -> new InflaterInputStream(stored);
        }) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static byte[] concat(byte[]... pieces) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Arrays.stream(pieces).forEach(all::writeBytes);
        return all.toByteArray();
    }
}
