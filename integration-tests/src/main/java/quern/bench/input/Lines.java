package quern.bench.input;

import quern.api.BytesBuilder;

/** An endless supply of lines. */
interface Lines {
    /** Appends the next line, without its ending. */
    void appendTo(BytesBuilder out);
}
