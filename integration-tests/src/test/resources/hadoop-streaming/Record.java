import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/** Runs jobs.txt on Hadoop's local job runner. See README.md. */
public class Record {
    public static void main(String[] arguments) throws Exception {
        Path here = Path.of(arguments[0]).toAbsolutePath();
        for (String job : Files.readString(here.resolve("jobs.txt")).split("\n\n")) {
            List<String> lines = job.lines().toList();
            Path output = here.resolve("expected").resolve(lines.get(0));
            List<String> args = new ArrayList<>();
            for (String line : lines.subList(1, lines.size())) {
                args.addAll(List.of(line.replace("@", here.toString()).split(" ", 2)));
            }
            args.addAll(List.of("-output", output.toString()));
            int status = run(args);
            Files.createDirectories(output);
            try (var files = Files.newDirectoryStream(output, "{.*.crc,_SUCCESS}")) {
                for (Path file : files) {
                    Files.delete(file);
                }
            }
            if (status != 0) {
                Files.writeString(output.resolve("status"), status + "\n");
            }
        }
        System.exit(0);
    }

    private static int run(List<String> args) {
        try {
            return ToolRunner.run(new StreamJob(), args.toArray(String[]::new));
        } catch (Exception e) {
            e.printStackTrace();
            return 1; // What the JVM exits with when Hadoop's main method throws.
        }
    }
}
