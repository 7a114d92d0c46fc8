package quern.peers.hadoop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.apache.hadoop.util.LineReader;

/** Makes each line a key, and finds the partitions' bounds by sampling, much as TeraSort does. */
final class Sort extends Mapper<LongWritable, Text, Text, NullWritable> {
    private static final int SAMPLED_PLACES = 10;
    private static final int LINES_PER_PLACE = 1000;

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
        context.write(line, NullWritable.get());
    }

    static void writeSplitPoints(Job job, Path input, Path file) throws IOException {
        Configuration conf = job.getConfiguration();
        List<Text> sample = sample(input.getFileSystem(conf), input);
        Collections.sort(sample);
        try (SequenceFile.Writer writer = SequenceFile.createWriter(
                conf,
                SequenceFile.Writer.file(file),
                SequenceFile.Writer.keyClass(Text.class),
                SequenceFile.Writer.valueClass(NullWritable.class))) {
            int parts = job.getNumReduceTasks();
            for (int part = 1; part < parts; part++) {
                writer.append(sample.get(sample.size() * part / parts), NullWritable.get());
            }
        }
        TotalOrderPartitioner.setPartitionFile(conf, file);
    }

    private static List<Text> sample(FileSystem files, Path input) throws IOException {
        long size = files.getFileStatus(input).getLen();
        List<Text> sample = new ArrayList<>();
        try (FSDataInputStream stream = files.open(input)) {
            for (int place = 0; place < SAMPLED_PLACES; place++) {
                stream.seek(size / SAMPLED_PLACES * place);
                LineReader reader = new LineReader(stream);
                Text line = new Text();
                reader.readLine(line); // It may be the end of one.
                for (int taken = 0; taken < LINES_PER_PLACE && reader.readLine(line) > 0; taken++) {
                    sample.add(new Text(line));
                }
            }
        }
        return sample;
    }
}
