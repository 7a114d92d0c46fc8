package quern.worker.slot;

import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.settings.Settings;
import quern.worker.disk.WorkDirectories;

/** What every attempt on a node works with. */
public record SlotContext(
        MasterClient master, TaskStorage storage, NodeRef node, WorkDirectories directories, Settings settings) {}
