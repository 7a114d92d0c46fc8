package quern.peers.hadoop;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Adds up in a hash table, which spares Hadoop the sort that a combiner needs. */
abstract class Counting extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final Text key = new Text();
    private final Map<Text, LongWritable> counts = new HashMap<>();

    final void count(byte[] bytes, int from, int to) {
        key.set(bytes, from, to - from);
        LongWritable count = counts.get(key);
        if (count == null) {
            counts.put(new Text(key), new LongWritable(1));
        } else {
            count.set(count.get() + 1);
        }
    }

    @Override
    protected final void cleanup(Context context) throws IOException, InterruptedException {
        for (Map.Entry<Text, LongWritable> entry : counts.entrySet()) {
            context.write(entry.getKey(), entry.getValue());
        }
    }

    static final class Words extends Counting {
        @Override
        protected void map(LongWritable offset, Text line, Context context) {
            byte[] bytes = line.getBytes();
            int length = line.getLength();
            for (int at = 0, start = 0; at <= length; at++) {
                if (at == length || bytes[at] == ' ' || (bytes[at] >= '\t' && bytes[at] <= '\r')) {
                    if (at > start) {
                        count(bytes, start, at);
                    }
                    start = at + 1;
                }
            }
        }
    }

    static final class Urls extends Counting {
        private static final int URL_FIELD = 7;

        @Override
        protected void map(LongWritable offset, Text line, Context context) {
            byte[] bytes = line.getBytes();
            int length = line.getLength();
            for (int at = 0, start = 0, field = 1; at <= length; at++) {
                if (at == length || bytes[at] == ' ') {
                    if (field++ == URL_FIELD) {
                        count(bytes, start, at);
                        return;
                    }
                    start = at + 1;
                }
            }
        }
    }
}
