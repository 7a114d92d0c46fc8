package quern.engine.streaming.hadoop;

import java.util.List;
import java.util.stream.Stream;

/** The Hadoop properties that Quern reads or sets, each with its default and, if it had one, its name before Hadoop 2. */
public enum Property {
    MAPPER("stream.map.streamprocessor", ""),
    COMBINER("stream.combine.streamprocessor", ""),
    REDUCER("stream.reduce.streamprocessor", ""),
    REDUCES("mapreduce.job.reduces", "1", "mapred.reduce.tasks"),
    MAPS("mapreduce.job.maps", "", "mapred.map.tasks"),
    JOB_NAME("mapreduce.job.name", "streamjob", "mapred.job.name"),
    USER("mapreduce.job.user.name", "", "user.name"),
    FILE_SYSTEM("fs.defaultFS", "hdfs://quern", "fs.default.name"),
    INPUTS("mapreduce.input.fileinputformat.inputdir", "", "mapred.input.dir"),
    OUTPUT("mapreduce.output.fileoutputformat.outputdir", "", "mapred.output.dir"),
    FILES("mapreduce.job.cache.files", "", "mapred.cache.files"),
    ARCHIVES("mapreduce.job.cache.archives", "", "mapred.cache.archives"),

    INPUT_FORMAT("mapred.input.format.class", "TextInputFormat"),
    OUTPUT_FORMAT("mapred.output.format.class", "TextOutputFormat"),
    PARTITIONER("mapred.partitioner.class", "HashPartitioner"),
    COMPARATOR("mapreduce.job.output.key.comparator.class", "Text$Comparator", "mapred.output.key.comparator.class"),
    PARTITIONER_OPTIONS("mapreduce.partition.keypartitioner.options", "", "mapred.text.key.partitioner.options"),
    PARTITION_FIELDS("num.key.fields.for.partition", "0"),
    COMPARATOR_OPTIONS("mapreduce.partition.keycomparator.options", "", "mapred.text.key.comparator.options"),
    KEY_FIELD_SEPARATOR("mapreduce.map.output.key.field.separator", "\t", "map.output.key.field.separator"),

    KEY_VALUE_SEPARATOR(
            "mapreduce.input.keyvaluelinerecordreader.key.value.separator", "\t", "key.value.separator.in.input.line"),
    IGNORE_KEY("stream.map.input.ignoreKey", ""),
    MAP_INPUT_SEPARATOR("stream.map.input.field.separator", "\t"),
    MAP_OUTPUT_SEPARATOR("stream.map.output.field.separator", "\t"),
    MAP_KEY_FIELDS("stream.num.map.output.key.fields", "1"),
    REDUCE_INPUT_SEPARATOR("stream.reduce.input.field.separator", "\t"),
    REDUCE_OUTPUT_SEPARATOR("stream.reduce.output.field.separator", "\t"),
    REDUCE_KEY_FIELDS("stream.num.reduce.output.key.fields", "1"),
    OUTPUT_SEPARATOR("mapreduce.output.textoutputformat.separator", "\t", "mapred.textoutputformat.separator"),
    MAP_INPUT("stream.map.input", "text"),
    MAP_OUTPUT("stream.map.output", "text"),
    REDUCE_INPUT("stream.reduce.input", "text"),
    REDUCE_OUTPUT("stream.reduce.output", "text"),

    COMPRESS("mapreduce.output.fileoutputformat.compress", "false", "mapred.output.compress"),
    CODEC("mapreduce.output.fileoutputformat.compress.codec", "DefaultCodec", "mapred.output.compression.codec"),
    MIN_SPLIT("mapreduce.input.fileinputformat.split.minsize", "0", "mapred.min.split.size"),
    TIMEOUT("mapreduce.task.timeout", "600000", "mapred.task.timeout"),
    MAP_SPECULATION("mapreduce.map.speculative", "true", "mapred.map.tasks.speculative.execution"),
    REDUCE_SPECULATION("mapreduce.reduce.speculative", "true", "mapred.reduce.tasks.speculative.execution"),
    REPLICATION("dfs.replication", "0"),

    EXIT_STATUS_COUNTS("stream.non.zero.exit.is.failure", "true"),
    REPORT_PREFIX("stream.stderr.reporter.prefix", "reporter:"),
    VALUE_LIMIT("stream.jobconf.truncate.limit", "-1"),
    TASK_ENVIRONMENT("mapred.child.env", ""),
    MAP_ENVIRONMENT("mapreduce.map.env", "", "mapred.map.child.env"),
    REDUCE_ENVIRONMENT("mapreduce.reduce.env", "", "mapred.reduce.child.env"),

    JOB_ID("mapreduce.job.id", "", "mapred.job.id"),
    TASK_ID("mapreduce.task.id", "", "mapred.tip.id"),
    ATTEMPT_ID("mapreduce.task.attempt.id", "", "mapred.task.id"),
    PARTITION("mapreduce.task.partition", "", "mapred.task.partition"),
    IS_MAP("mapreduce.task.ismap", "", "mapred.task.is.map"),
    INPUT_FILE("mapreduce.map.input.file", "", "map.input.file"),
    INPUT_START("mapreduce.map.input.start", "", "map.input.start"),
    INPUT_LENGTH("mapreduce.map.input.length", "", "map.input.length");

    /** These say how records are put into bytes on each of the scripts' pipes. */
    public static final List<Property> PIPES = List.of(MAP_INPUT, MAP_OUTPUT, REDUCE_INPUT, REDUCE_OUTPUT);

    @SuppressWarnings("ImmutableEnumChecker") // An unmodifiable list.
    private final List<String> keys;

    private final String fallback;

    Property(String key, String fallback, String... oldKey) {
        this.keys = Stream.concat(Stream.of(key), Stream.of(oldKey)).toList();
        this.fallback = fallback;
    }

    public String key() {
        return keys.getFirst();
    }

    String fallback() {
        return fallback;
    }

    /** Every name of the property that has this one, the current name first. */
    static List<String> namesOf(String key) {
        return Stream.of(values())
                .map(property -> property.keys)
                .filter(names -> names.contains(key))
                .findFirst()
                .orElse(List.of(key));
    }
}
