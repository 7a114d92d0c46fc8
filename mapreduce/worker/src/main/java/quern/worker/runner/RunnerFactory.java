package quern.worker.runner;

import java.io.IOException;
import quern.common.rpc.Network;
import quern.worker.slot.Runner;
import quern.worker.slot.SlotContext;

/** Makes a node's runners: processes, or slots of this process. */
public interface RunnerFactory {
    /** Starts a runner for many attempts at once, or else for one alone. */
    Runner start(boolean shared) throws IOException;

    /** Runners that are JVMs of their own, launched with this one's java and class path. */
    static RunnerFactory processes(SlotContext context, int slots) {
        RunnerJvm jvm = new RunnerJvm(context.settings(), slots);
        Network network = context.master().network();
        return shared -> {
            RunnerProtocol.Setup setup = new RunnerProtocol.Setup(
                    network.secret().reveal(),
                    context.master().masters(),
                    context.node(),
                    context.directories(),
                    context.settings().overrides(),
                    slots,
                    jvm.heapBytes());
            return new RunnerProcess(jvm, setup, network, shared);
        };
    }
}
