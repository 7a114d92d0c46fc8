package quern.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import org.safere.Pattern;
import org.safere.Utf8Input;
import quern.api.Bytes;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Tests lines against a regular expression. */
public final class LineMatcher {
    private record Compiled(Pattern pattern, Optional<List<RequiredText.Alternative>> required) {}

    /** A job's tasks come one after another, and compiling costs as much as searching several MiB. */
    private static volatile @Nullable Compiled latest;

    private final Pattern pattern;
    private final @Nullable Sieve candidates;

    /** Fails as a usage error if the expression is malformed or cannot be matched in linear time. */
    public LineMatcher(String regex) {
        Compiled compiled = compile(regex);
        pattern = compiled.pattern;
        candidates = compiled.required.map(MatchSieve::new).orElse(null);
    }

    private static Compiled compile(String regex) {
        Compiled compiled = latest;
        if (compiled != null && compiled.pattern.pattern().equals(regex)) {
            return compiled;
        }
        try {
            compiled = new Compiled(Pattern.compile(regex, Pattern.UNIX_LINES), RequiredText.of(regex));
        } catch (PatternSyntaxException e) {
            throw new QuernException(
                    ErrorCode.USAGE, "The pattern '" + regex + "' is not valid: " + e.getDescription() + ".", e);
        }
        latest = compiled;
        return compiled;
    }

    /** A sieve that finds something in every line that matches, if the expression and the encoding allow one. */
    @Nullable
    Sieve candidatesIn(Charset charset) {
        return charset.equals(UTF_8) ? candidates : null;
    }

    boolean matches(Bytes line) {
        return line.charset().equals(UTF_8)
                ? pattern.find(Utf8Input.trusted(line.array(), line.offset(), line.length()))
                : pattern.matcher(line.toString()).find();
    }
}
