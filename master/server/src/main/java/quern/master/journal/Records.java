package quern.master.journal;

import java.io.IOException;

/** The tables as they are stored. Any thread may read them. */
public interface Records extends Tables {
    /** Takes records as they are stored. */
    interface Sink {
        void accept(byte[] key, byte[] value) throws IOException;
    }

    /** Grows with every change. */
    long position();

    /** Hands over every record, as of one moment. */
    void export(Sink sink) throws IOException;
}
