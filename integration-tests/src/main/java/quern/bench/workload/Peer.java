package quern.bench.workload;

import java.util.Locale;

/** What Quern can be compared with. */
public enum Peer {
    /** Spark, through whichever of its APIs is the faster for the workload. */
    SPARK,
    SPARK_RDD,
    SPARK_SQL,
    HDFS,
    HADOOP,
    DUCKDB,
    NONE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
