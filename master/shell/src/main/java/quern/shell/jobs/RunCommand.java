package quern.shell.jobs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.jobs.BuiltInJob;
import quern.shell.cli.Operands;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.cli.Suggestions;
import quern.shell.console.Table;

@Command(
        description = "Run a built-in job, or a Java job from a jar.",
        customSynopsis = {"quern run NAME IN... OUT [OPTIONS]", "       quern run --jar JAR CLASS IN... OUT [OPTIONS]"})
public final class RunCommand implements Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "NAME IN... OUT",
            hideParamSyntax = true,
            description = "The job; the files, directories or globs to read; the directory to make.")
    private List<String> words;

    @Option(names = "--jar", paramLabel = "JAR", description = "The jar that holds the job's class.")
    private @Nullable Path jar;

    @Option(names = "--lib", paramLabel = "JAR", description = "Another jar that the job needs.")
    private List<Path> libraries = new ArrayList<>();

    @Option(names = "--param", paramLabel = "KEY=VALUE", description = "A parameter for the job.")
    private Map<String, String> params = new HashMap<>();

    @Mixin
    private JobFlags flags;

    private final Map<String, OptionSpec> jobOptions = new LinkedHashMap<>();

    /** Accepts the options of all built-in jobs, since one may come before its job's name. */
    @Override
    public void define(CommandSpec spec) {
        Table help = new Table().row("").row("Built-in jobs:");
        for (BuiltInJob job : BuiltInJob.all()) {
            help.row("  " + job.name(), job.summary());
            for (BuiltInJob.Option option : job.options()) {
                boolean flag = option.label() == null;
                help.row("    --" + option.name() + (flag ? "" : " " + option.label()), option.description());
                jobOptions.computeIfAbsent(
                        option.name(),
                        name -> OptionSpec.builder("--" + name)
                                .type(flag ? Boolean.class : String.class)
                                .paramLabel(flag ? name : option.label())
                                .hidden(true)
                                .build());
            }
        }
        jobOptions.values().forEach(spec::addOption);
        spec.usageMessage()
                .footer(help.lines().stream()
                        .map(line -> line.replace("%", "%%"))
                        .toArray(String[]::new));
    }

    @Override
    public List<String> keywords() {
        return BuiltInJob.all().stream().map(BuiltInJob::name).toList();
    }

    @Override
    public void run(Session session) throws IOException {
        String name = words.getFirst();
        Operands paths = Operands.of(
                words.subList(1, words.size()), jar == null ? "run NAME IN... OUT" : "run --jar JAR CLASS IN... OUT");
        if (jar == null) {
            if (!libraries.isEmpty()) {
                throw new QuernException(ErrorCode.USAGE, "--lib is for a job that comes in a --jar.");
            }
            BuiltInJob job = builtIn(name);
            flags.run(
                    session,
                    new Submission(
                            name,
                            job.type().getName(),
                            List.of(),
                            paths.sources(),
                            paths.target(),
                            params(name, job.options())));
        } else {
            List<Path> jars = Stream.concat(Stream.of(jar), libraries.stream()).toList();
            String simpleName = name.substring(name.lastIndexOf('.') + 1);
            flags.run(
                    session,
                    new Submission(simpleName, name, jars, paths.sources(), paths.target(), params(name, List.of())));
        }
    }

    private BuiltInJob builtIn(String name) {
        return BuiltInJob.all().stream()
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new QuernException(
                        ErrorCode.USAGE,
                        "There is no built-in job '" + name + "'." + Suggestions.didYouMean(name, keywords())
                                + " The jobs are " + String.join(", ", keywords()) + "; one of your own needs --jar."));
    }

    /** The job's parameters: those of --param, and its own options. */
    private Map<String, String> params(String job, List<BuiltInJob.Option> accepted) {
        Map<String, String> all = new HashMap<>(params);
        jobOptions.forEach((name, option) -> {
            Object value = option.getValue();
            if (value != null) {
                if (accepted.stream().noneMatch(own -> own.name().equals(name))) {
                    throw new QuernException(
                            ErrorCode.USAGE, job + " has no option --" + name + ". See 'quern run --help'.");
                }
                all.put(name, value.toString());
            }
        });
        for (BuiltInJob.Option option : accepted) {
            if (option.required() && !all.containsKey(option.name())) {
                throw new QuernException(
                        ErrorCode.USAGE,
                        job + " needs --" + option.name() + " " + option.label() + ". " + option.description());
            }
        }
        return all;
    }
}
