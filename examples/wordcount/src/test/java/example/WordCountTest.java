package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

class WordCountTest {
    @Test
    void countsWordsAcrossFiles() {
        JobOutput output = JobTester.of(WordCount::new)
                .input("first.txt", "to be or\nnot to be\n")
                .input("second.txt", "  To\tbe")
                .run();

        assertEquals(List.of("To\t1", "be\t3", "not\t1", "or\t1", "to\t2"), output.lines());
    }
}
