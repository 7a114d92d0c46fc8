package quern.engine.input;

import java.nio.charset.Charset;
import java.util.Map;
import quern.api.Counter;
import quern.api.TaskContext;
import quern.engine.memory.TaskMemory;

/**
 * What the parts that one map reads have in common.
 *
 * @param sampling whether only a taste of each file is wanted
 * @param records counts the records read
 */
public record MapInput(
        TaskContext context,
        TaskMemory memory,
        Charset charset,
        int maxLineBytes,
        boolean sampling,
        Counter records,
        BadRecords badRecords,
        Map<String, LineMatcher> matchers) {}
