package quern.peers.hadoop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;

/** Joins a target's distinct sources, in order. */
final class DistinctSources extends Reducer<Text, Text, Text, Text> {
    private static final byte[] SPACE = {' '};

    private final Text joined = new Text();

    @Override
    protected void reduce(Text target, Iterable<Text> values, Context context)
            throws IOException, InterruptedException {
        List<byte[]> sources = new ArrayList<>();
        values.forEach(value -> sources.add(value.copyBytes()));
        sources.sort(Arrays::compareUnsigned);
        joined.clear();
        byte[] previous = null;
        for (byte[] source : sources) {
            if (!Arrays.equals(source, previous)) {
                joined.append(SPACE, 0, previous == null ? 0 : 1);
                joined.append(source, 0, source.length);
            }
            previous = source;
        }
        context.write(target, joined);
    }
}
