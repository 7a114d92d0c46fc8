package quern.shell;

import java.util.List;
import quern.shell.admin.AcceptMetadataCommand;
import quern.shell.admin.BackupCommand;
import quern.shell.admin.CertificateCommand;
import quern.shell.admin.DrainCommand;
import quern.shell.admin.ForgetCommand;
import quern.shell.admin.FsckCommand;
import quern.shell.admin.RebalanceCommand;
import quern.shell.admin.TokenCommand;
import quern.shell.admin.UndrainCommand;
import quern.shell.admin.WebCommand;
import quern.shell.cli.Catalog;
import quern.shell.cli.Catalog.Entry;
import quern.shell.cli.Catalog.Section;
import quern.shell.cluster.ClusterStartCommand;
import quern.shell.cluster.ClusterStopCommand;
import quern.shell.cluster.ConnectCommand;
import quern.shell.cluster.MasterCommand;
import quern.shell.cluster.NodeCommand;
import quern.shell.cluster.StatusCommand;
import quern.shell.deploy.DeployCommand;
import quern.shell.files.CatCommand;
import quern.shell.files.CopyCommand;
import quern.shell.files.GetCommand;
import quern.shell.files.HeadCommand;
import quern.shell.files.ListCommand;
import quern.shell.files.MakeDirectoryCommand;
import quern.shell.files.MoveCommand;
import quern.shell.files.PutCommand;
import quern.shell.files.RemoveCommand;
import quern.shell.files.ReplicateCommand;
import quern.shell.files.RestoreCommand;
import quern.shell.files.StatCommand;
import quern.shell.files.TrashCommand;
import quern.shell.files.UsageCommand;
import quern.shell.hadoop.HadoopFsCommand;
import quern.shell.hadoop.HadoopJarCommand;
import quern.shell.jobs.JobCommand;
import quern.shell.jobs.JobsCommand;
import quern.shell.jobs.KillCommand;
import quern.shell.jobs.LogsCommand;
import quern.shell.jobs.RunCommand;
import quern.shell.jobs.WaitCommand;
import quern.shell.repl.ShellCommand;
import quern.shell.stream.StreamCommand;

/** Every command, in the order in which help lists them. */
public final class Commands {
    public static final Catalog ALL = new Catalog(
            new Section(
                    "Jobs",
                    List.of(
                            new Entry("run", RunCommand::new),
                            new Entry("stream", StreamCommand::new),
                            new Entry("hadoop jar", HadoopJarCommand::new),
                            new Entry("jobs", JobsCommand::new),
                            new Entry("job", JobCommand::new),
                            new Entry("wait", WaitCommand::new),
                            new Entry("logs", LogsCommand::new),
                            new Entry("kill", KillCommand::new))),
            new Section(
                    "Files",
                    List.of(
                            new Entry("put", PutCommand::new),
                            new Entry("get", GetCommand::new),
                            new Entry("cat", CatCommand::new),
                            new Entry("head", HeadCommand::new),
                            new Entry("ls", ListCommand::new),
                            new Entry("du", UsageCommand::new),
                            new Entry("stat", StatCommand::new),
                            new Entry("mkdir", MakeDirectoryCommand::new),
                            new Entry("mv", MoveCommand::new),
                            new Entry("cp", CopyCommand::new),
                            new Entry("rm", RemoveCommand::new),
                            new Entry("restore", RestoreCommand::new),
                            new Entry("hadoop fs", HadoopFsCommand::new),
                            new Entry("trash", TrashCommand::new),
                            new Entry("replicate", ReplicateCommand::new))),
            new Section(
                    "Cluster",
                    List.of(
                            new Entry("cluster start", ClusterStartCommand::new),
                            new Entry("cluster stop", ClusterStopCommand::new),
                            new Entry("deploy", DeployCommand::new),
                            new Entry("status", StatusCommand::new),
                            new Entry("connect", ConnectCommand::new),
                            new Entry("web", WebCommand::new),
                            new Entry("token", TokenCommand::new),
                            new Entry("certificate", CertificateCommand::new),
                            new Entry("shell", () -> new ShellCommand(Commands.ALL)),
                            new Entry("master", MasterCommand::new),
                            new Entry("node", NodeCommand::new))),
            new Section(
                    "Upkeep",
                    List.of(
                            new Entry("fsck", FsckCommand::new),
                            new Entry("drain", DrainCommand::new),
                            new Entry("undrain", UndrainCommand::new),
                            new Entry("forget", ForgetCommand::new),
                            new Entry("rebalance", RebalanceCommand::new),
                            new Entry("backup", BackupCommand::new),
                            new Entry("accept-metadata", AcceptMetadataCommand::new))));

    private Commands() {}
}
