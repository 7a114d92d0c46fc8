package quern.engine.task;

import java.util.function.Supplier;
import quern.engine.memory.Loan;
import quern.engine.memory.TaskMemory;

/** What all of a {@link TaskRunner}'s attempts share. */
record Slot(long budgetBytes, TaskMemory memory, int maxLineBytes, Supplier<Loan> loans) {}
