package quern.peers.spark;

import static quern.peers.spark.SparkDriver.PARTS;

import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The jobs on Spark's RDDs. */
final class RddJobs {
    private static final int PIPE_BUFFER_BYTES = 1 << 16;
    private static final int TOP_WORDS = 10;

    private RddJobs() {}

    static JavaRDD<String> plan(List<String> job, JavaSparkContext context, String input) {
        JavaRDD<String> lines = context.textFile(input);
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
                lines.mapToPair(line -> pair(line).swap()).groupByKey(PARTS).map(group -> sortedLine(group, " "));
            case "index" -> index(context.wholeTextFiles(input, PARTS));
            case "termvector" ->
                lines.mapToPair(RddJobs::hostAndText).groupByKey(PARTS).flatMap(RddJobs::topWords);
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

    /** Each file's repeats are dropped before the shuffle. */
    private static JavaRDD<String> index(JavaPairRDD<String, String> files) {
        return files.flatMapToPair(file -> {
                    String path = URI.create(file._1()).getPath();
                    Set<String> distinct = new HashSet<>();
                    forEachWord(file._2(), distinct::add);
                    return distinct.stream()
                            .map(word -> new Tuple2<>(word, path))
                            .iterator();
                })
                .groupByKey(PARTS)
                .map(group -> sortedLine(group, "\t"));
    }

    private static Tuple2<String, String> hostAndText(String line) {
        int host = line.indexOf("//") + 2;
        return new Tuple2<>(line.substring(host, line.indexOf('/', host)), line.substring(line.indexOf('\t') + 1));
    }

    /** Shuffling whole pages and counting a host at a time spares the shuffle a record for each word. */
    private static Iterator<String> topWords(Tuple2<String, Iterable<String>> host) {
        Map<String, long[]> counts = new HashMap<>();
        for (String text : host._2()) {
            forEachWord(text, word -> counts.computeIfAbsent(word, unseen -> new long[1])[0]++);
        }
        TreeSet<Map.Entry<String, long[]>> top =
                new TreeSet<>(Comparator.<Map.Entry<String, long[]>>comparingLong(word -> -word.getValue()[0])
                        .thenComparing(Map.Entry::getKey));
        for (Map.Entry<String, long[]> word : counts.entrySet()) {
            if (top.size() < TOP_WORDS || word.getValue()[0] >= top.last().getValue()[0]) {
                top.add(word);
            }
            if (top.size() > TOP_WORDS) {
                top.pollLast();
            }
        }
        return top.stream()
                .map(word -> host._1() + "\t" + word.getKey() + "\t" + word.getValue()[0])
                .iterator();
    }

    private static String sortedLine(Tuple2<String, Iterable<String>> group, String separator) {
        Set<String> values = new TreeSet<>();
        group._2().forEach(values::add);
        return group._1() + "\t" + String.join(separator, values);
    }

    private static Iterator<String> words(String line) {
        List<String> words = new ArrayList<>(16);
        forEachWord(line, words::add);
        return words.iterator();
    }

    private static void forEachWord(String text, Consumer<String> action) {
        StringTokenizer tokens = new StringTokenizer(text, " \t\n\013\f\r");
        while (tokens.hasMoreTokens()) {
            action.accept(tokens.nextToken());
        }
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
