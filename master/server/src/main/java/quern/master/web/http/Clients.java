package quern.master.web.http;

import quern.common.cluster.MasterClient;
import quern.common.job.JobClient;
import quern.common.store.client.StoreClient;

/** How handlers reach the cluster: as any other client does, so it makes no difference which master leads. */
public record Clients(MasterClient master, StoreClient store, JobClient jobs) {
    public Clients(MasterClient master) {
        this(master, StoreClient.forUser(master), new JobClient(master));
    }
}
