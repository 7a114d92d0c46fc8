package quern.shell.admin;

import picocli.CommandLine.Parameters;

/** The node that a command acts on. */
final class NodeArgument {
    @Parameters(paramLabel = "NODE", description = "Its id, the start of its id, or its address.")
    String name;
}
