package quern.engine.plan;

import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import quern.api.Args;
import quern.api.Job;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.Program;
import quern.engine.failure.Failures;

/** Loads a job's class and asks it for its plan. */
public final class JobLoader {
    private JobLoader() {}

    /** A loader that sees the jars, the API and the JDK, and none of Quern's libraries. No jars means a built-in job. */
    public static ClassLoader classLoader(List<Path> jars) {
        if (jars.isEmpty()) {
            return JobLoader.class.getClassLoader();
        }
        return new URLClassLoader(jars.stream().map(JobLoader::url).toArray(URL[]::new), new ApiOnly());
    }

    public static PlannedJob plan(Program program, ClassLoader loader) {
        String name = program.className();
        try (var _ = new ContextLoader(loader)) {
            Class<?> type = Class.forName(name, true, loader);
            if (!Job.class.isAssignableFrom(type)) {
                throw new QuernException(ErrorCode.INVALID, name + " does not implement " + Job.class.getName() + ".");
            }
            Job job = type.asSubclass(Job.class).getConstructor().newInstance();
            return plan(job, program);
        } catch (ClassNotFoundException e) {
            throw new QuernException(
                    ErrorCode.NOT_FOUND,
                    "The job's jars have no class " + name + ". Give its full name, with its package.",
                    e);
        } catch (InvocationTargetException | ExceptionInInitializerError e) {
            throw failed(name, Objects.requireNonNullElse(e.getCause(), e));
        } catch (ReflectiveOperationException e) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    name + " must be a public class with a public constructor that takes nothing.",
                    e);
        } catch (QuernException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            throw e.getClass() == IllegalArgumentException.class && e.getMessage() != null
                    ? new QuernException(ErrorCode.USAGE, e.getMessage(), e)
                    : failed(name, e);
        }
    }

    /** Plans a job that is loaded already. What it throws is not translated. */
    public static PlannedJob plan(Job job, Program program) {
        return StagePlanner.plan(job.plan(new Args(program.inputs(), program.output(), program.params())), program);
    }

    private static QuernException failed(String name, Throwable cause) {
        String advice =
                cause instanceof NoClassDefFoundError ? " Ship the jar that holds the missing class with --lib." : "";
        return new QuernException(
                ErrorCode.USER_CODE, name + " failed to plan." + advice + "\n" + Failures.trace(cause), cause);
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class ApiOnly extends ClassLoader {
        ApiOnly() {
            super(ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.startsWith(Job.class.getPackageName() + ".")) {
                throw new ClassNotFoundException(name);
            }
            return Job.class.getClassLoader().loadClass(name);
        }
    }
}
