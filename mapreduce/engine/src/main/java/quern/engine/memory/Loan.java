package quern.engine.memory;

import quern.api.Bytes;
import quern.api.Row;

/** Marks the time for which a job's code may use a borrowed view. Tests enforce it; real tasks do not pay for that. */
public interface Loan {
    Loan UNCHECKED = new Loan() {
        @Override
        public Bytes start(Bytes view) {
            return view;
        }

        @Override
        public void end() {}
    };

    /** The view to hand to the job's code. */
    Bytes start(Bytes view);

    /** Ends the use of every view that was handed out. */
    void end();

    /** The record to hand to the job's code, with each view in it {@link #start started}. */
    default Object lend(Object value) {
        return switch (value) {
            case Bytes bytes -> start(bytes);
            case Row.Json(Bytes text) -> new Row.Json(start(text));
            case Row row -> lendRow(row);
            case null, default -> value;
        };
    }

    private Row lendRow(Row row) {
        Row lent = new Row();
        for (int i = 0; i < row.size(); i++) {
            Object value = row.value(i);
            if (value instanceof Iterable<?> items) {
                lent.addAll(row.name(i), items, row.separator(i));
            } else {
                lent.add(row.name(i), value == null ? null : lend(value));
            }
        }
        return lent;
    }
}
