package quern.master.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Assertions on what the master refuses. */
public final class Refusals {
    private Refusals() {}

    public static AbstractThrowableAssert<?, ?> assertRefused(ErrorCode code, ThrowingCallable action) {
        return assertThatThrownBy(action)
                .isInstanceOfSatisfying(
                        QuernException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    }
}
