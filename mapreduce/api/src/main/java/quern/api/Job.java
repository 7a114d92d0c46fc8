package quern.api;

/**
 * A MapReduce job: a public class with a public constructor that takes nothing.
 *
 * <pre>{@code
 * public final class WordCount implements Job {
 *     public Plan plan(Args args) {
 *         return Plan.read(Input.lines(args.inputs()))
 *                 .mapToLong(Codec.BYTES, (line, out) -> line.forEachWord(word -> out.emit(word, 1)))
 *                 .fold(Long::sum)
 *                 .write(Output.text(args.output()));
 *     }
 * }
 * }</pre>
 */
public interface Job {
    /**
     * Describes the work. It is called at submission and again, on a new instance, for every task. So functions are
     * never serialised and each task has its own, but the same arguments must always give the same plan.
     *
     * @throws IllegalArgumentException to refuse the arguments; the user sees its message
     */
    Plan plan(Args args);
}
