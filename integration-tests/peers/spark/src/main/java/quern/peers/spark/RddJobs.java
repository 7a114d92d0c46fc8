package quern.peers.spark;

import static quern.peers.spark.SparkDriver.PARTS;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** The jobs on Spark's RDDs. */
final class RddJobs {
    private static final int PIPE_BUFFER_BYTES = 1 << 16;

    private RddJobs() {}

    static JavaRDD<String> plan(List<String> job, JavaRDD<String> lines) {
        return switch (job.get(0)) {
            case "wordcount", "tiny" -> count(lines.flatMap(RddJobs::words));
            case "urlcount" -> count(lines.map(line -> line.split(" ", 8)[6]));
            case "sort" ->
                lines.mapToPair(line -> new Tuple2<>(line, true))
                        .sortByKey(true, PARTS)
                        .keys();
            case "grep" -> {
                Pattern pattern = Pattern.compile(job.get(1));
                yield lines.filter(line -> pattern.matcher(line).find());
            }
            case "reverselinks" ->
                lines.mapToPair(line -> pair(line).swap()).groupByKey(PARTS).map(group -> {
                    Set<String> sources = new TreeSet<>();
                    group._2().forEach(sources::add);
                    return group._1() + "\t" + String.join(" ", sources);
                });
            case "streaming" -> {
                JavaRDD<String> sorted = pipe(lines, job.get(1), job.get(2))
                        .mapToPair(RddJobs::pair)
                        .repartitionAndSortWithinPartitions(new HashPartitioner(PARTS))
                        .map(RddJobs::line);
                yield pipe(sorted, job.get(1), job.get(3));
            }
            case "pagerank" ->
                PageRank.onRdds(lines.mapToPair(RddJobs::pair), Integer.parseInt(job.get(1)))
                        .map(RddJobs::line);
            default -> throw new IllegalArgumentException("No such job: " + job);
        };
    }

    private static JavaRDD<String> count(JavaRDD<String> keys) {
        return keys.mapToPair(key -> new Tuple2<>(key, 1L))
                .reduceByKey(Long::sum, PARTS)
                .map(RddJobs::line);
    }

    private static Iterator<String> words(String line) {
        List<String> words = new ArrayList<>(16);
        StringTokenizer tokens = new StringTokenizer(line, " \t\n\013\f\r");
        while (tokens.hasMoreTokens()) {
            words.add(tokens.nextToken());
        }
        return words.iterator();
    }

    private static Tuple2<String, String> pair(String line) {
        int tab = line.indexOf('\t');
        return new Tuple2<>(line.substring(0, tab), line.substring(tab + 1));
    }

    private static String line(Tuple2<String, ?> pair) {
        return pair._1() + "\t" + pair._2();
    }

    private static JavaRDD<String> pipe(JavaRDD<String> lines, String python, String script) {
        return lines.pipe(List.of(python, script), Map.of(), false, PIPE_BUFFER_BYTES, "UTF-8");
    }
}
