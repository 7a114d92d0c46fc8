/** Cuts a job's input files into the splits that its maps read, and says where each split lies. */
package quern.master.splits;
