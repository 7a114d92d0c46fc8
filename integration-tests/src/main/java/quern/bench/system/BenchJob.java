package quern.bench.system;

import java.util.List;
import java.util.stream.Stream;

/**
 * A job that several systems can run.
 *
 * @param peerWords its name in the peers' programs, and its arguments there
 * @param quernWords the command that runs it, without IN and OUT
 * @param tables the files in the input's directory that are each an IN; none if the input itself is
 */
public record BenchJob(List<String> peerWords, List<String> quernWords, List<String> tables) {
    public BenchJob(List<String> peerWords, List<String> quernWords) {
        this(peerWords, quernWords, List.of());
    }

    public static BenchJob grep(String regex) {
        return new BenchJob(List.of("grep", regex), List.of("run", "grep", "--pattern", regex));
    }

    /** A built-in job that has the same name everywhere. */
    public static BenchJob named(String name) {
        return new BenchJob(List.of(name), List.of("run", name));
    }

    public BenchJob withQuernOptions(String... options) {
        return new BenchJob(
                peerWords,
                Stream.concat(quernWords.stream(), Stream.of(options)).toList(),
                tables);
    }

    public List<String> inputsIn(String input) {
        return tables.isEmpty()
                ? List.of(input)
                : tables.stream().map(table -> input + "/" + table).toList();
    }

    public List<String> quernCommand(String input, String output) {
        return Stream.of(quernWords, inputsIn(input), List.of(output))
                .flatMap(List::stream)
                .toList();
    }

    /** What a peer's program is told. */
    List<String> peerRequest(String input, String output) {
        return Stream.concat(Stream.of(input, output), peerWords.stream()).toList();
    }
}
