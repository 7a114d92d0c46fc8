package quern.peers.hadoop;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/** Runs one MapReduce job: {@code IN OUT JOB ARGUMENT...}. */
public final class HadoopJobs {
    /** Fewer and larger maps than there are blocks start fewer JVMs, and combine more. */
    private static final int MAPS = 4;

    private static final long MIN_SPLIT_BYTES = 16 << 20;

    private HadoopJobs() {}

    public static void main(String[] args) throws Exception {
        Configuration conf = new Configuration();
        Path input = new Path(args[0]);
        long size = input.getFileSystem(conf).getFileStatus(input).getLen();
        conf.setLong(FileInputFormat.SPLIT_MINSIZE, Math.max(size / MAPS + 1, MIN_SPLIT_BYTES));
        if (args[2].equals("streaming")) {
            System.exit(ToolRunner.run(conf, new StreamJob(), new String[] {
                "-files",
                args[4] + "," + args[5],
                "-input",
                args[0],
                "-output",
                args[1],
                "-mapper",
                args[3] + " " + new Path(args[4]).getName(),
                "-reducer",
                args[3] + " " + new Path(args[5]).getName()
            }));
        }
        Job job = Job.getInstance(conf, args[2]);
        job.setJarByClass(HadoopJobs.class);
        job.setOutputKeyClass(Text.class);
        FileInputFormat.addInputPath(job, input);
        FileOutputFormat.setOutputPath(job, new Path(args[1]));
        define(job, args);
        System.exit(job.waitForCompletion(true) ? 0 : 1);
    }

    private static void define(Job job, String[] args) throws IOException {
        switch (args[2]) {
            case "wordcount" -> count(job, Counting.Words.class);
            case "urlcount" -> count(job, Counting.Urls.class);
            case "tiny" -> {
                count(job, Counting.Words.class);
                runInOneJvm(job.getConfiguration());
            }
            case "grep" -> {
                job.getConfiguration().set(Grep.PATTERN, args[3]);
                job.setMapperClass(Grep.class);
                job.setOutputValueClass(NullWritable.class);
                job.setNumReduceTasks(0);
            }
            case "sort" -> {
                job.setMapperClass(Sort.class);
                job.setOutputValueClass(NullWritable.class);
                job.setPartitionerClass(TotalOrderPartitioner.class);
                Sort.writeSplitPoints(job, new Path(args[0]), new Path(args[1] + ".splits"));
            }
            case "reverselinks" -> {
                job.setInputFormatClass(KeyValueTextInputFormat.class);
                job.setMapperClass(InverseMapper.class);
                job.setReducerClass(DistinctSources.class);
                job.setOutputValueClass(Text.class);
            }
            default -> throw new IllegalArgumentException("No such job: " + args[2]);
        }
    }

    private static void count(Job job, Class<? extends Counting> mapper) {
        job.setMapperClass(mapper);
        job.setReducerClass(LongSumReducer.class);
        job.setOutputValueClass(LongWritable.class);
    }

    private static void runInOneJvm(Configuration conf) {
        conf.setBoolean("mapreduce.job.ubertask.enable", true);
        conf.setInt("mapreduce.job.ubertask.maxreduces", 4);
        conf.setInt("mapreduce.map.memory.mb", 1024);
        conf.setInt("mapreduce.reduce.memory.mb", 1024);
        conf.setInt("mapreduce.task.io.sort.mb", 16);
    }
}
