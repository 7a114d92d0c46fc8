package quern.master.namespace;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GlobPatternTest {
    @Test
    void agreesWithTheJdk() {
        List<String> elements = List.of("a", "b", "*", "*", "?", "[ab]", "[!a]", "[a-c]", "\\*", "{a,bc}", "{,?c}");
        Random random = new Random(1);
        int matched = 0;
        for (int i = 0; i < 5000; i++) {
            String pattern = pick(random, elements);
            String name = pick(random, List.of("a", "b", "c", "*"));
            boolean expected =
                    FileSystems.getDefault().getPathMatcher("glob:" + pattern).matches(Path.of(name));
            assertThat(GlobPattern.alternatives(pattern).stream().anyMatch(plain -> GlobPattern.matches(plain, name)))
                    .as("%s against %s", pattern, name)
                    .isEqualTo(expected);
            matched += expected ? 1 : 0;
        }
        assertThat(matched).isGreaterThan(200);
    }

    @Test
    void aCharacterIsACodePointAndStarsDoNotExplode() {
        assertThat(GlobPattern.matches("?[😀-😎]", "😀😂")).isTrue();
        assertThat(GlobPattern.matches("*a".repeat(100) + "b", "a".repeat(255))).isFalse();
    }

    private static String pick(Random random, List<String> parts) {
        return random.ints(1 + random.nextInt(5), 0, parts.size())
                .mapToObj(parts::get)
                .collect(Collectors.joining());
    }
}
