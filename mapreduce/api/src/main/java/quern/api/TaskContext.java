package quern.api;

import java.nio.file.Path;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** The task that a function runs in. */
public interface TaskContext {
    String jobId();

    /** The task's number in its stage, from 0. A reduce's is its partition. */
    int task();

    /** How many tasks the stage has. */
    int tasks();

    /** The counter of this name. Its total over the job counts each task once, however often it ran. */
    Counter counter(String name);

    /** The path of the file that the current record came from. Only a map has one. */
    String inputPath();

    /** This attempt's own directory, which holds each {@code --file} under its name. It is deleted afterwards. */
    Path directory();

    /** The records of a broadcast that this stage is {@link Records#using using}. They stay valid. */
    <T> List<T> read(Broadcast<T> broadcast);

    /** A new tally, which folds with an associative and commutative operator. A task may have one. */
    Tally tally(LongBinaryOperator operator);

    /** Says that the task is alive, during work so long that it might time out. Any thread may call it. */
    void keepAlive();
}
