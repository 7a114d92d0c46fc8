package quern.jobs;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import quern.api.Args;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Emitter;
import quern.api.Job;
import quern.api.Joiner;
import quern.api.Output;
import quern.api.Pairs;
import quern.api.Plan;
import quern.api.Row;
import quern.api.Table;

/** Joins two tables on a column of each. As in SQL, a row whose key is empty or missing matches nothing. */
public final class Join implements Job {
    @Override
    public Plan plan(Args args) {
        if (args.inputs().size() != 2) {
            throw new IllegalArgumentException(
                    "A join takes LEFT RIGHT OUT. Give a table of several files as a directory or a quoted glob.");
        }
        String[] on = args.param("on").split("=", 2);
        Table left = Tables.of(args.inputs().subList(0, 1), on[0], args).withOtherColumns();
        Table right =
                Tables.of(args.inputs().subList(1, 2), on[on.length - 1], args).withOtherColumns();
        boolean keepLeft = Tables.isSet("left", args);
        return byKey(left, keepLeft)
                .join(byKey(right, false), new Matcher(left, right, keepLeft))
                .using(left.survey())
                .using(right.survey())
                .write(Output.jsonLines(args.output()));
    }

    private static Pairs<Bytes, Bytes> byKey(Table table, boolean keepEmptyKeys) {
        PackedRow packed = new PackedRow();
        return table.rows().mapToPairs(Codec.BYTES, Codec.BYTES, (row, out) -> {
            if (keepEmptyKeys || !row.text(0).isEmpty()) {
                out.emit(row.text(0), packed.pack(row));
            }
        });
    }

    private static final class Matcher implements Joiner<Bytes, Bytes, Bytes, Row> {
        private final Table left;
        private final Table right;
        private final boolean keepLeft;
        private final List<String> names = new ArrayList<>();
        private final PackedRow leftValues = new PackedRow();
        private final PackedRow rightValues = new PackedRow();
        private final Spool matches = new Spool();
        private final Row row = new Row();
        private int firstRightColumn;

        Matcher(Table left, Table right, boolean keepLeft) {
            this.left = left;
            this.right = right;
            this.keepLeft = keepLeft;
        }

        /** A key that has one name on both sides is written once. Any other name that is taken gets a prefix. */
        @Override
        public void setUp(Emitter<Row> out) {
            matches.spillTo(out.context().directory());
            Set<String> taken = new LinkedHashSet<>(left.columns(out.context()));
            List<String> rightNames = right.columns(out.context());
            firstRightColumn = rightNames.getFirst().equals(taken.iterator().next()) ? 1 : 0;
            for (String name : rightNames.subList(firstRightColumn, rightNames.size())) {
                String free = name;
                while (!taken.add(free)) {
                    free = "right." + free;
                }
            }
            names.addAll(taken);
        }

        @Override
        public void join(Bytes key, Iterable<Bytes> lefts, Iterable<Bytes> rights, Emitter<Row> out)
                throws IOException {
            Iterator<Bytes> leftRows = lefts.iterator();
            if (!leftRows.hasNext()) {
                return;
            }
            matches.fill(rights);
            while (leftRows.hasNext()) {
                leftValues.unpack(leftRows.next());
                if (matches.isEmpty() && keepLeft) {
                    rightValues.unpack(Bytes.EMPTY);
                    emit(out);
                }
                for (matches.rewind(); matches.hasNext(); ) {
                    rightValues.unpack(matches.next());
                    emit(out);
                }
            }
        }

        private void emit(Emitter<Row> out) {
            row.clear();
            for (int i = 0; i < names.size(); i++) {
                int inRight = i - leftValues.size();
                row.add(names.get(i), inRight < 0 ? leftValues.get(i) : rightValues.get(firstRightColumn + inRight));
            }
            out.emit(row);
        }

        @Override
        public void close(Emitter<Row> out) {
            matches.close();
        }

        @Override
        public void abort() {
            matches.close();
        }
    }
}
