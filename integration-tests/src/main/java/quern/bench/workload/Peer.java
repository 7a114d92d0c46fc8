package quern.bench.workload;

import java.util.Locale;

/** What Quern can be compared with. */
public enum Peer {
    /** Both of Spark's APIs. The target is judged against the faster. */
    SPARK,
    SPARK_RDD,
    SPARK_SQL,
    HDFS,
    HADOOP,
    DUCKDB,
    NONE;

    boolean isSpark() {
        return this == SPARK_RDD || this == SPARK_SQL;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
