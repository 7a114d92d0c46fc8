package quern.shell.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionsTest {
    private static final List<String> NAMES =
            List.of("wordcount", "urlcount", "ls", "rm", "status", "--reducers", "--replicas");

    @ParameterizedTest
    @CsvSource({
        "wordcuont,wordcount",
        "WordCount,wordcount",
        "word,wordcount",
        "sl,ls",
        "stauts,status",
        "--reducer,--reducers",
        "--replica,--replicas"
    })
    void offersTheNearestName(String typed, String meant) {
        assertThat(Suggestions.didYouMean(typed, NAMES)).isEqualTo(" Did you mean '" + meant + "'?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x", "cd", "frobnicate", "--z"})
    void offersNothingWhenNothingIsNear(String typed) {
        assertThat(Suggestions.didYouMean(typed, NAMES)).isEmpty();
    }
}
