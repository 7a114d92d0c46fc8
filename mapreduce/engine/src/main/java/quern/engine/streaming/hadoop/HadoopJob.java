package quern.engine.streaming.hadoop;

import java.util.List;
import java.util.Locale;
import quern.api.Args;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Pairs;
import quern.api.Plan;
import quern.api.Records;
import quern.engine.streaming.Fields;
import quern.engine.streaming.ScriptMapper;
import quern.engine.streaming.ScriptReducer;

/** A Hadoop Streaming job. Its parameters are Hadoop's properties. */
public final class HadoopJob implements Job {
    private static final String JAVA_CLASS = "(org|com|net|edu)(\\.[a-z]\\w*)+\\.[A-Z][a-z][\\w$]*";

    @Override
    public Plan plan(Args args) {
        Configuration conf = new Configuration(args.params());
        Unsupported.refuse(conf);
        Launcher launcher = new Launcher(conf);
        Records<Bytes> lines;
        LineFormat format;
        if (!isIdentity(conf, Property.MAPPER)) {
            requireScript(conf, Property.MAPPER);
            lines = ScriptMapper.over(
                    mapperInput(conf, args.inputs()), (task, part) -> launcher.command(Property.MAPPER, task, part));
            format = LineFormat.of(conf, Property.MAP_OUTPUT_SEPARATOR, Property.MAP_KEY_FIELDS);
        } else if (readsPairs(conf)) {
            lines = Plan.read(Input.lines(args.inputs()));
            format = inputFormat(conf);
        } else {
            throw new IllegalArgumentException(
                    "With no script as -mapper, Hadoop's keys would be byte offsets, which is not supported. To pass lines on, use -mapper cat.");
        }
        Output<Object> output = output(conf, args.output());
        int reduces = conf.count(Property.REDUCES, 0);
        if (reduces == 0) {
            return asOutput(lines, format, conf).write(output);
        }
        Pairs<Bytes, Bytes> pairs = lines.mapToPairs(Keys.order(conf), Codec.BYTES, format)
                .partitionBy(Keys.partitioner(conf))
                .partitions(reduces);
        return reduce(pairs, conf, launcher).write(output);
    }

    private static Input<Bytes> mapperInput(Configuration conf, List<String> paths) {
        boolean pairs = readsPairs(conf);
        boolean withKey = conf.get(Property.IGNORE_KEY).isEmpty() ? pairs : !conf.isTrue(Property.IGNORE_KEY);
        Bytes separator = conf.bytes(Property.MAP_INPUT_SEPARATOR);
        BytesBuilder text = new BytesBuilder();
        if (!pairs) {
            return !withKey
                    ? Input.lines(paths)
                    : new Input<>(
                            paths,
                            part -> part.forEachLine((line, offset) -> part.emit(
                                    text.clear()
                                            .appendDecimal(offset)
                                            .append(separator)
                                            .append(line)
                                            .view(),
                                    offset)));
        }
        LineFormat format = inputFormat(conf);
        return new Input<>(
                paths,
                part -> part.forEachLine((line, offset) -> part.emit(
                        withKey ? format.rejoin(line, separator, text.clear()) : format.value(line), offset)));
    }

    private static boolean readsPairs(Configuration conf) {
        return switch (conf.className(Property.INPUT_FORMAT)) {
            case "TextInputFormat" -> false;
            case "KeyValueTextInputFormat" -> true;
            default ->
                throw conf.unsupported(
                        Property.INPUT_FORMAT, "The -inputformat can be TextInputFormat or KeyValueTextInputFormat.");
        };
    }

    /** Hadoop heeds only the first character of this separator. */
    private static LineFormat inputFormat(Configuration conf) {
        return new LineFormat(new Fields((conf.get(Property.KEY_VALUE_SEPARATOR) + "\t").substring(0, 1)), 1);
    }

    private static Records<Bytes> reduce(Pairs<Bytes, Bytes> pairs, Configuration conf, Launcher launcher) {
        Bytes outputSeparator = conf.bytes(Property.OUTPUT_SEPARATOR);
        if (conf.get(Property.REDUCER).equalsIgnoreCase("aggregate")) {
            return pairs.sortValues().combine(Aggregate.combiner()).reduce(Aggregate.reducer(outputSeparator));
        }
        Bytes separator = conf.bytes(Property.REDUCE_INPUT_SEPARATOR);
        LineFormat format = LineFormat.of(conf, Property.REDUCE_OUTPUT_SEPARATOR, Property.REDUCE_KEY_FIELDS);
        Pairs<Bytes, Bytes> combined = pairs;
        if (!isIdentity(conf, Property.COMBINER)) {
            requireScript(conf, Property.COMBINER);
            combined = pairs.combine(
                    ScriptReducer.combiner(task -> launcher.command(Property.COMBINER, task, null), separator, format));
        }
        if (isIdentity(conf, Property.REDUCER)) {
            BytesBuilder line = new BytesBuilder();
            return combined.reduce((key, values, out) -> {
                for (Bytes value : values) {
                    out.emit(line.clear()
                            .append(key)
                            .append(outputSeparator)
                            .append(value)
                            .view());
                }
            });
        }
        requireScript(conf, Property.REDUCER);
        return asOutput(
                combined.reduce(ScriptReducer.reducer(
                        task -> launcher.command(Property.REDUCER, task, null), separator, false)),
                format,
                conf);
    }

    private static Records<Bytes> asOutput(Records<Bytes> lines, LineFormat format, Configuration conf) {
        Bytes separator = conf.bytes(Property.OUTPUT_SEPARATOR);
        BytesBuilder text = new BytesBuilder();
        return printsKeysOnly(conf)
                ? lines
                : lines.flatMap((line, out) -> out.emit(format.rejoin(line, separator, text.clear())));
    }

    private static Output<Object> output(Configuration conf, String path) {
        if (!conf.isTrue(Property.COMPRESS)) {
            return Output.text(path);
        }
        return Output.text(path)
                .compressed(
                        switch (conf.className(Property.CODEC)) {
                            case "DefaultCodec", "DeflateCodec" -> Output.Compression.DEFLATE;
                            case "GzipCodec" -> Output.Compression.GZIP;
                            case "BZip2Codec" -> Output.Compression.BZIP2;
                            case "ZStandardCodec" -> Output.Compression.ZSTD;
                            default ->
                                throw conf.unsupported(
                                        Property.CODEC,
                                        "The codecs are DefaultCodec, GzipCodec, BZip2Codec and ZStandardCodec.");
                        });
    }

    /** The pipe whose lines become the job's output. */
    static Property lastPipe(Configuration conf) {
        return conf.count(Property.REDUCES, 0) == 0 ? Property.MAP_OUTPUT : Property.REDUCE_OUTPUT;
    }

    static boolean printsKeysOnly(Configuration conf) {
        return conf.get(lastPipe(conf)).equalsIgnoreCase("keyonlytext");
    }

    private static boolean isIdentity(Configuration conf, Property step) {
        return Launcher.words(conf.get(step)).isEmpty()
                || conf.className(step).equals(step == Property.MAPPER ? "IdentityMapper" : "IdentityReducer");
    }

    private static void requireScript(Configuration conf, Property step) {
        if (conf.get(step).strip().matches(JAVA_CLASS)) {
            throw new IllegalArgumentException("The Java class " + conf.get(step) + " is not supported as -"
                    + step.name().toLowerCase(Locale.ROOT) + ". Give a command.");
        }
    }
}
