package quern.engine.streaming.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineCutterTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void blocksOfAnySizeGiveTheSameLines(boolean carriageReturnEndsLine) {
        Random random = new Random(3);
        for (int round = 0; round < 2000; round++) {
            String text = random.ints(random.nextInt(20), 0, 3)
                    .mapToObj(i -> "a\r\n".substring(i, i + 1))
                    .collect(Collectors.joining());
            List<String> lines = new ArrayList<>();
            LineCutter cutter = new LineCutter(carriageReturnEndsLine, line -> lines.add(line.toString()));
            for (int from = 0, to; from < text.length(); from = to) {
                to = random.nextInt(from, text.length() + 1);
                cutter.cut(text.substring(from, to).getBytes(UTF_8), to - from);
            }
            cutter.flush();

            List<String> expected = carriageReturnEndsLine
                    ? text.lines().toList()
                    : text.replace('\r', 'R')
                            .lines()
                            .map(line -> line.replace('R', '\r'))
                            .toList();
            assertThat(lines).as("round %d", round).isEqualTo(expected);
        }
    }
}
