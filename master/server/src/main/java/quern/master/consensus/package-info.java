/**
 * Several masters over one journal. Apache Ratis elects the leader and replicates the log; this package gives it a
 * transport, a state machine and members. A lone master loads none of it.
 */
package quern.master.consensus;
