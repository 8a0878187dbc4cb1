// Package gateway serves a cluster's jobs over HTTP, to workers that have a token and
// nothing else. It believes nothing that a borrowed machine says, and keeps nothing that a restart would lose.
//
// A gateway fetches a message from Redis only while a request waits for one, and tokens take turns.
// It lends the job, which is to claim it with a deadline. The worker gets a ticket: the job's identity,
// encrypted with a key that is stored with the token. So any gateway can take the answer at any later
// time, and a worker can neither forge a job nor see that it is a recount.
package gateway
