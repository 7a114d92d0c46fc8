package quern.engine.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import quern.api.BadInputException;
import quern.api.Bytes;

class CellsTest {
    private static final List<String> PIECES = List.of("a", "long enough", "\u00e9", " ", ",", ",", "\"", "\"", "\"\"");

    private final Dialect dialect = new Dialect(',', true, false);
    private final Cells cells = new Cells(dialect);

    @Test
    void cutsAndRefusesRowsAsFastCsvDoes() {
        Random random = new Random(1);
        for (int round = 0; round < 10_000; round++) {
            String row = random.ints(1 + random.nextInt(12), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
            if (dialect.endsInsideQuotes(Bytes.of(row), false)) {
                continue;
            }
            try {
                List<String> expected =
                        CsvReader.builder().ofSingleCsvRecord(row).getFields();
                assertThat(cut(row)).as(row).isEqualTo(expected);
            } catch (CsvParseException refused) {
                assertThatThrownBy(() -> cut(row)).as(row).isInstanceOf(BadInputException.class);
            }
        }
    }

    private List<String> cut(String row) {
        cells.cut(Bytes.of("before" + row).slice("before".length()));
        List<Bytes> views = IntStream.range(0, cells.count())
                .mapToObj(index -> cells.get(index, Bytes.movable(UTF_8)))
                .toList();
        return views.stream().map(Bytes::toString).toList();
    }
}
