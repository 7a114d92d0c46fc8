package quern.peers.spark;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/**
 * PageRank as Quern's job defines it: repeated links count once, and a page with no links shares its rank among all.
 * The graph stays cached and partitioned, so that each iteration shuffles only the shares of rank.
 */
final class PageRank {
    private static final double DAMPING = 0.85;

    private PageRank() {}

    static JavaPairRDD<String, Double> onRdds(JavaPairRDD<String, String> links, int iterations) {
        HashPartitioner byPage = new HashPartitioner(SparkDriver.PARTS);
        JavaPairRDD<String, String[]> graph = links.flatMapToPair(
                        link -> List.of(link, new Tuple2<>(link._2(), "")).iterator())
                .groupByKey(byPage)
                .mapValues(PageRank::distinctTargets)
                .cache();
        long pages = graph.count();
        JavaPairRDD<String, Tuple2<String[], Double>> ranked =
                graph.mapValues(targets -> new Tuple2<>(targets, 1.0 / pages));
        for (int i = 0; i < iterations; i++) {
            double stranded = ranked.cache()
                    .mapToDouble(page -> page._2()._1().length == 0 ? page._2()._2() : 0)
                    .sum();
            double floor = floor(stranded, pages);
            JavaPairRDD<String, Double> received = ranked.flatMapToPair(
                            page -> shares(page._2()._1(), page._2()._2()))
                    .reduceByKey(byPage, Double::sum);
            ranked = graph.leftOuterJoin(received)
                    .mapValues(page ->
                            new Tuple2<>(page._1(), floor + DAMPING * page._2().orElse(0.0)));
        }
        return ranked.mapValues(Tuple2::_2);
    }

    private static String[] distinctTargets(Iterable<String> targets) {
        Set<String> distinct = new HashSet<>();
        targets.forEach(distinct::add);
        distinct.remove("");
        return distinct.toArray(String[]::new);
    }

    private static Iterator<Tuple2<String, Double>> shares(String[] targets, double rank) {
        List<Tuple2<String, Double>> shares = new ArrayList<>(targets.length);
        for (String target : targets) {
            shares.add(new Tuple2<>(target, rank / targets.length));
        }
        return shares.iterator();
    }

    static Dataset<Row> inSql(SparkSession spark, int iterations) {
        spark.sql("""
                SELECT page, collect_set(target) AS targets
                FROM (SELECT inline(array(named_struct('page', source, 'target', target),
                                          named_struct('page', target, 'target', CAST(NULL AS STRING))))
                      FROM (%s) DISTRIBUTE BY page)
                GROUP BY page""".formatted(SqlJobs.LINKS)).cache().createOrReplaceTempView("graph");
        long pages = spark.table("graph").count();
        Dataset<Row> ranked = spark.sql("SELECT page, targets, ? AS rank FROM graph", new Object[] {1.0 / pages});
        for (int i = 0; i < iterations; i++) {
            // The checkpoint keeps the plan from doubling with each iteration.
            ranked.localCheckpoint(false).createOrReplaceTempView("ranked");
            double stranded = spark.sql("SELECT sum(if(size(targets) = 0, rank, 0)) FROM ranked")
                    .first()
                    .getDouble(0);
            ranked = spark.sql("""
                    SELECT /*+ SHUFFLE_HASH(received) */ page, targets, ? + ? * coalesce(total, 0) AS rank
                    FROM graph LEFT JOIN (
                        SELECT page, sum(share) AS total
                        FROM (SELECT explode(targets) AS page, try_divide(rank, size(targets)) AS share FROM ranked)
                        GROUP BY page) AS received USING (page)""", new Object[] {floor(stranded, pages), DAMPING});
        }
        return ranked.selectExpr("concat(page, '\t', rank)");
    }

    /** The rank of a page that nothing links to. */
    private static double floor(double stranded, long pages) {
        return (1 - DAMPING + DAMPING * stranded) / pages;
    }
}
