// Package store keeps runs and their answers in Postgres or SQLite. It is the only
// package that knows SQL, and it decides nothing: rows in, rows out.
//
// Workers only append answers to an inbox. Everything derived from them is
// written through a Ledger, which has a run to itself for one transaction.
//
// So workers never update a run's row, and their commits do not queue behind each other.
//
// # Tables
//
//	table       one row for each                                    written by
//	runs        run, with its cursor and a summary of its progress  coordinator
//	jobs        count that is asked for and not yet answered        coordinator, scheduler, workers
//	inbox       answer not yet judged                               workers
//	answers     answer, with its verdict, checksum and origin       coordinator
//	shares      host of a run, with its confirmed subtotals         coordinator
//	buckets     512th of a run's tasks                              coordinator
//	samples     point of a run's history, thinned as it grows       coordinator
//	losses      dispute that a host has lost; it outlasts its run   coordinator
//	distrusted  distrusted host                                     coordinator
//	tokens      token, with its hash                                the tokens commands
//	lapses      host that has let a loan run out                    scheduler, coordinator
//	boots       running kernel, with the host that it works as      workers, gateways
//	processes   scheduler, worker, local count or verification      each its own; gateways for theirs
//
// The coordinator moves the inbox to answers in batches, and keeps the sums that let a report ignore
// the size of the run. An answer that is delivered twice for one job is stored once.
//
// Counts are decimal text. Times come from the database's clock, so the machines' clocks need not agree.
// That clock may be stepped, so a heartbeat or a pause that lies well ahead of it is void.
package store
