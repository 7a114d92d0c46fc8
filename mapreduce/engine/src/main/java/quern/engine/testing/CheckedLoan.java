package quern.engine.testing;

import java.util.ArrayList;
import java.util.List;
import quern.api.Bytes;
import quern.api.LentBytes;
import quern.engine.memory.Loan;

/** Makes a view fail when it is used after its time. */
final class CheckedLoan implements Loan {
    private final List<LentBytes> lent = new ArrayList<>();

    @Override
    public Bytes start(Bytes view) {
        lent.add(LentBytes.of(view));
        return lent.getLast();
    }

    @Override
    public void end() {
        lent.forEach(LentBytes::close);
        lent.clear();
    }
}
