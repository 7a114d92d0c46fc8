package quern.peers.spark;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The jobs in Spark SQL, over the view {@code input}. Words are split on spaces alone, which the generated text allows. */
final class SqlJobs {
    static final String LINKS =
            "SELECT substring_index(value, '\t', 1) AS source, substring_index(value, '\t', -1) AS target FROM input";

    private static final String ORDERS = "id,customer,product,quantity,price,date,note";
    private static final String CUSTOMERS = "customer,name,email,city";

    private SqlJobs() {}

    static Dataset<Row> plan(List<String> job, SparkSession spark, String input) {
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
            case "index" -> spark.sql("""
                    SELECT concat(word, '\t', array_join(transform(sort_array(collect_list(name)), n -> ? || n), '\t'))
                    FROM (SELECT DISTINCT word, name
                          FROM (SELECT explode(split(value, ' ')) AS word, name
                                FROM (SELECT value, substring_index(input_file_name(), '/', -1) AS name FROM input))
                          DISTRIBUTE BY word)
                    GROUP BY word""", new Object[] {input + "/"});
            case "termvector" -> spark.sql("""
                    SELECT concat(host, '\t', word, '\t', n)
                    FROM (SELECT *, row_number() OVER (PARTITION BY host ORDER BY n DESC, word) AS place
                          FROM (SELECT host, word, count(*) AS n
                                FROM (SELECT host, explode(split(text, ' ')) AS word
                                      FROM (SELECT substring_index(substring_index(value, '/', 3), '/', -1) AS host,
                                                   substring_index(value, '\t', -1) AS text FROM input))
                                GROUP BY host, word))
                    WHERE place <= 10""");
            case "count" -> countProducts(csv(spark, ORDERS, input));
            case "count-json" ->
                countProducts(spark.read().schema("product STRING").json(input));
            case "join" ->
                csv(spark, ORDERS, input + "/orders.csv")
                        .join(csv(spark, CUSTOMERS, input + "/customers.csv").hint("shuffle_hash"), "customer")
                        .selectExpr("to_json(struct(*))");
            case "pagerank" -> PageRank.inSql(spark, Integer.parseInt(job.get(1)));
            default -> throw new IllegalArgumentException("No such job: " + job);
        };
    }

    /** The schema is given, so that no pass is spent on finding it. */
    private static Dataset<Row> csv(SparkSession spark, String columns, String path) {
        return spark.read()
                .schema(columns.replace(",", " STRING,") + " STRING")
                .option("header", true)
                .option("escape", "\"")
                .csv(path);
    }

    private static Dataset<Row> countProducts(Dataset<Row> orders) {
        return orders.groupBy("product").count().selectExpr("concat(product, '\t', count)");
    }
}
