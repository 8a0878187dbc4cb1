// Package scheduler keeps a bounded window of jobs on the queue, sends lost
// ones again, and has the coordinator settle queued runs.
//
// Of several live schedulers that are making progress, the oldest acts,
// and the others stand by. That only saves effort: every step is safe when two take it at once.
//
// A standby takes over when the leader's heartbeat expires, or admits that it cannot use Redis,
// or that its last pass failed or has run past passLimit.
//
// # The window
//
// Redis holds only the next few jobs, called the window. Each pass tops it up for the live threads.
// Higher priority fills it first, and equal priorities share it by CPU time. Until a run has enough
// answers, its tasks are charged their nominal cost, or a card's share of that if a direct worker has
// one. When a run starts or stops, the queue is emptied and filled afresh. A task under way is never
// pre-empted for another run.
//
// # A job's states
//
//	waiting --sent--> queued --claimed--> running --answered--> closed
//	   ^                 |                   |
//	   +----- lost ------+-------------------+
//
// A job is lost when its worker's heartbeat expires, or when it has stayed queued from one sweep to
// the next and Redis does not have it. Lost jobs go out on an urgent queue that workers read first.
// After a restart, or an outage of the database or a step of its clock, workers get graceBeats to report.
//
// # Workers that beat but do no work
//
// One that Redis does not list as a consumer is off the queue. One that has kept a job far too long is
// stuck: the job goes out again in a new round, so that even a lone worker counts it afresh, and each
// time the task gets twice as long. Once a card has answered in a run, a task is taken to need at least
// its nominal cost, so that a core is not held to a card's pace. No recount waits for such a worker,
// nor for one that is draining.
package scheduler
