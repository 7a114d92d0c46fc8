package quern.common.rpc;

/** The reply that says only that the request was carried out. */
public enum Done {
    DONE
}
