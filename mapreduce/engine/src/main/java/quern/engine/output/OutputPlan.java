package quern.engine.output;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import quern.api.Output;
import quern.api.OutputFormat;
import quern.api.TaskContext;
import quern.common.job.Program;

/**
 * How a job's parts are written, once the command line has had its say.
 *
 * @param <T> the records
 */
public record OutputPlan<T>(OutputFormat<? super T> format, Output.Compression compression) {
    public static <T> OutputPlan<T> of(Output<? super T> output, Program program) {
        OutputFormat<? super T> format = output.format();
        if (program.outputFormat() != null) {
            if (!(format instanceof Output.Standard)) {
                throw new IllegalArgumentException(
                        "The job writes a format of its own, so it takes no --output-format.");
            }
            format = named(program.outputFormat(), "output format", Output.Standard.values());
        }
        Output.Compression compression = program.compression() == null
                ? output.compression()
                : named(program.compression(), "compression", Output.Compression.values());
        return new OutputPlan<>(format, compression);
    }

    public String partName(int task) {
        String digits = Integer.toString(task);
        return "part-" + "0".repeat(Math.max(0, 5 - digits.length())) + digits + format.suffix() + compression.suffix();
    }

    /** With {@code escapes}, text keeps a field's tabs and line breaks from looking like its own. */
    public OutputFormat.Writer<? super T> open(OutputStream part, TaskContext context, boolean escapes)
            throws IOException {
        if (!(format instanceof Output.Standard standard)) {
            return format.open(part, context);
        }
        return switch (standard) {
            case TEXT -> new TextWriter(part, escapes);
            case CSV -> new CsvWriter(part);
            case JSONL -> new JsonLinesWriter(part);
        };
    }

    private static <E extends Enum<E>> E named(String name, String what, E[] choices) {
        List<String> names = Arrays.stream(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = names.indexOf(name.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new IllegalArgumentException(
                    "There is no " + what + " '" + name + "'. The choices are " + String.join(", ", names) + ".");
        }
        return choices[index];
    }
}
