package quern.bench.system;

import java.util.List;
import java.util.stream.Stream;

/**
 * A job that several systems can run.
 *
 * @param peerWords its name in the peers' programs, and its arguments there
 * @param quernWords the command that runs it, without IN and OUT
 */
public record BenchJob(List<String> peerWords, List<String> quernWords) {
    /** A built-in job that has the same name everywhere. */
    public static BenchJob named(String name) {
        return new BenchJob(List.of(name), List.of("run", name));
    }

    public BenchJob withQuernOptions(String... options) {
        return new BenchJob(
                peerWords,
                Stream.concat(quernWords.stream(), Stream.of(options)).toList());
    }

    /** What a peer's program is told. */
    List<String> peerRequest(String input, String output) {
        return Stream.concat(Stream.of(input, output), peerWords.stream()).toList();
    }
}
