package quern.peers.hadoop;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Keeps the lines that match. */
final class Grep extends Mapper<LongWritable, Text, Text, NullWritable> {
    static final String PATTERN = "peers.pattern";

    private Matcher matcher;

    @Override
    protected void setup(Context context) {
        matcher = Pattern.compile(context.getConfiguration().get(PATTERN)).matcher("");
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
        if (matcher.reset(line.toString()).find()) {
            context.write(line, NullWritable.get());
        }
    }
}
