package quern.peers.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Properties;
import java.util.Scanner;

/** Runs a job for each line of {@code IN OUT JOB ARGUMENT...}, between tabs, and answers "done". */
public final class DuckJobs {
    private DuckJobs() {}

    public static void main(String[] args) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("memory_limit", "10GB");
        settings.setProperty("temp_directory", System.getProperty("java.io.tmpdir") + "/spill");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
                Statement statement = connection.createStatement();
                Scanner requests = new Scanner(System.in, UTF_8)) {
            while (requests.hasNextLine()) {
                String[] words = requests.nextLine().split("\t");
                String query = query(words[0], Arrays.copyOfRange(words, 2, words.length));
                statement.execute("COPY (" + query + ") TO " + quote(words[1])
                        + " (FORMAT csv, DELIMITER '\t', QUOTE '', ESCAPE '', HEADER false)");
                System.out.println("done");
            }
        }
    }

    private static String query(String input, String[] job) {
        String lines = table(input, "\001", "'line': 'VARCHAR'");
        String pairs = table(input, "\t", "'a': 'VARCHAR', 'b': 'VARCHAR'");
        return switch (job[0]) {
            case "wordcount", "tiny" ->
                "SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM " + lines
                        + ") WHERE word <> '' GROUP BY word";
            case "urlcount" -> "SELECT split_part(line, ' ', 7) AS url, count(*) FROM " + lines + " GROUP BY url";
            case "sort" -> "SELECT a, b FROM " + pairs + " ORDER BY a, b";
            case "grep" -> "SELECT line FROM " + lines + " WHERE regexp_matches(line, " + quote(job[1]) + ")";
            case "reverselinks" ->
                "SELECT b, array_to_string(list_sort(list(a)), ' ') FROM (SELECT DISTINCT a, b FROM " + pairs
                        + ") GROUP BY b";
            default -> throw new IllegalArgumentException("No such job: " + job[0]);
        };
    }

    private static String table(String path, String delimiter, String columns) {
        return "read_csv(" + quote(path) + ", delim = '" + delimiter + "', columns = {" + columns
                + "}, quote = '', escape = '', header = false, auto_detect = false)";
    }

    private static String quote(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
