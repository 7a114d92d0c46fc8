package quern.peers.spark;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The jobs in Spark SQL, over the view {@code input}. Words are split on spaces alone, which the generated text allows. */
final class SqlJobs {
    static final String LINKS =
            "SELECT substring_index(value, '\t', 1) AS source, substring_index(value, '\t', -1) AS target FROM input";

    private SqlJobs() {}

    static Dataset<Row> plan(List<String> job, SparkSession spark) {
        return switch (job.get(0)) {
            case "wordcount", "tiny" -> spark.sql("""
                    SELECT concat(word, '\t', count(*))
                    FROM (SELECT explode(split(value, ' ')) AS word FROM input)
                    WHERE word <> '' GROUP BY word""");
            case "urlcount" -> spark.sql("""
                    SELECT concat(url, '\t', count(*))
                    FROM (SELECT substring_index(substring_index(value, ' ', 7), ' ', -1) AS url FROM input)
                    GROUP BY url""");
            case "sort" -> spark.sql("SELECT value FROM input ORDER BY value");
            case "grep" -> spark.sql("SELECT value FROM input WHERE value RLIKE r'" + job.get(1) + "'");
            case "reverselinks" -> spark.sql("""
                    SELECT concat(target, '\t', array_join(sort_array(collect_set(source)), ' '))
                    FROM (%s DISTRIBUTE BY target) GROUP BY target""".formatted(LINKS));
            case "pagerank" -> PageRank.inSql(spark, Integer.parseInt(job.get(1)));
            default -> throw new IllegalArgumentException("No such job: " + job);
        };
    }
}
