package quern.common.error;

/** Why something failed. The code decides whether to retry, whom to blame, and the exit status. */
public enum ErrorCode {
    /** The command line is wrong. */
    USAGE,
    /** A value, a setting or an input is wrong. */
    INVALID,
    NOT_FOUND,
    ALREADY_EXISTS,
    /** A job's own code failed. */
    USER_CODE,
    CANCELLED,
    /** A peer cannot be reached, or did not answer in time. Asking again may work. */
    UNAVAILABLE,
    /** This master does not lead, or has stopped leading. Ask the leader, under the same call id. */
    NOT_LEADER,
    /** The sender lacks the secret, or belongs to another cluster or version. */
    REFUSED,
    /** The sender acts on a lease, epoch or incarnation that has ended. */
    STALE,
    /** Bytes do not match their checksum. */
    CORRUPT,
    NO_SPACE,
    /** A local file or disk failed. */
    IO,
    /** A bug in Quern. */
    INTERNAL
}
