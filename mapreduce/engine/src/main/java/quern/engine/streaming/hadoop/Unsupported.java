package quern.engine.streaming.hadoop;

import java.util.List;

/** The properties with which Hadoop would give another result than Quern does. All other unknown ones only tune it. */
final class Unsupported {
    private static final List<String> IF_SET = List.of(
            "textinputformat.record.delimiter",
            "mapreduce.input.linerecordreader.line.maxlength",
            "mapred.linerecordreader.maxlength",
            "mapreduce.input.pathFilter.class",
            "mapred.input.pathFilter.class",
            "mapreduce.job.output.group.comparator.class",
            "mapred.output.value.groupfn.class",
            "mapreduce.job.combiner.group.comparator.class",
            "mapred.mapper.class",
            "mapred.combiner.class",
            "mapred.reducer.class",
            "mapred.output.committer.class",
            "aggregate.max.num.unique.values",
            "stream.recordreader.class",
            "stream.io.identifier.resolver.class");

    private static final List<String> UNLESS_ZERO = List.of(
            "mapreduce.map.failures.maxpercent", "mapred.max.map.failures.percent",
            "mapreduce.reduce.failures.maxpercent", "mapred.max.reduce.failures.percent",
            "mapreduce.map.skip.maxrecords", "mapred.skip.map.max.skip.records",
            "mapreduce.reduce.skip.maxgroups", "mapred.skip.reduce.max.skip.groups");

    private Unsupported() {}

    static void refuse(Configuration conf) {
        IF_SET.forEach(key -> refuseUnless(conf, key, ""));
        UNLESS_ZERO.forEach(key -> refuseUnless(conf, key, "0"));
        refuseUnless(conf, "mapreduce.fileoutputcommitter.marksuccessfuljobs", "true");
        for (Property pipe : Property.PIPES) {
            if (!conf.get(pipe).equalsIgnoreCase("text")
                    && !(pipe == HadoopJob.lastPipe(conf) && HadoopJob.printsKeysOnly(conf))) {
                throw conf.unsupported(pipe, "Scripts read and print text; the last one's output may be keyonlytext.");
            }
        }
        if (!conf.className(Property.OUTPUT_FORMAT).equals("TextOutputFormat")) {
            throw conf.unsupported(Property.OUTPUT_FORMAT, "The -outputformat can only be TextOutputFormat.");
        }
    }

    private static void refuseUnless(Configuration conf, String key, String harmless) {
        String value = conf.values().getOrDefault(key, harmless);
        if (!value.equalsIgnoreCase(harmless)) {
            throw new IllegalArgumentException(key + " is not supported, and ignoring it could change the result.");
        }
    }
}
