package quern.common.cluster;

import quern.common.rpc.Address;

/** A node, and how to reach it. Its id is kept in its directories, so it outlives restarts and moves. */
public record NodeRef(String id, Address address, String rack) {}
