package quern.engine.memory;

import quern.api.Bytes;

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
}
