package model

import (
	"crypto/rand"
	"os"
	"time"

	"github.com/nqueens/nqueens/internal/buildinfo"
	"github.com/nqueens/nqueens/search"
)

// Role is what a process does.
type Role string

// The roles.
const (
	RoleScheduler Role = "scheduler"
	RoleWorker    Role = "worker"
	RoleLocal     Role = "local"  // computes one local run
	RoleVerify    Role = "verify" // recounts some of one run's subtotals
)

const (
	// MissedBeats is how many heartbeats a process may miss before it counts as lost.
	MissedBeats = 4
	// ClockSlack is longer than any pause of a job. A stored time that is further ahead means that the clock was set back.
	ClockSlack = 10 * time.Second
)

// Finding is what the scheduler has found wrong with a worker whose heartbeat is sound.
type Finding string

// The findings.
const (
	OffQueue Finding = "off-queue" // it is not connected to the scheduler's Redis database
	Stuck    Finding = "stuck"     // it has kept a job far too long, and has finished none since
)

// Process is a program that says, by its heartbeat, that it is at work on the database.
type Process struct {
	ID          string
	Role        Role
	Run         int64  // the ID of the run that a local or verifying process works on, or that a scheduler's Trouble is about
	Host        string // the name stored with its answers
	Machine     string // the operating system's name for where PID runs
	PID         int
	Build       string
	PlanVersion int // the newest that it knows
	Kernel      search.Kernel
	Threads     int
	TasksDone   int64
	Rate        float64 // recent tasks a second
	Trouble     string  // what keeps it from working, if it knows
	Token       string  // the ID of the token that it works under, through a gateway; otherwise empty
	Draining    bool    // it takes no more jobs, and exits when it has finished those that it has

	// The rest is filled in by Processes.
	StartedAt  time.Time
	SeenAt     time.Time
	ExpiresAt  time.Time
	Finding    Finding
	Live       bool
	Distrusted bool
	// Idle means that it works under a token, and neither asks for a job nor has one in good time.
	Idle bool
	// Own means that its token is one's own.
	Own bool
	// Lapsed means that its host has let a loan run out, and has answered nothing since.
	Lapsed bool
}

// Borrowed reports whether the process works under a token that is not one's own.
func (p Process) Borrowed() bool { return p.Token != "" && !p.Own }

// Heartbeat is the interval that the process has promised.
func (p Process) Heartbeat() time.Duration { return p.ExpiresAt.Sub(p.SeenAt) / MissedBeats }

// NewProcess describes the calling program under a new ID.
func NewProcess(role Role) Process {
	machine, err := os.Hostname()
	if err != nil {
		machine = "unknown"
	}
	return Process{
		ID: rand.Text(), Role: role, Host: machine, Machine: machine, PID: os.Getpid(),
		Build: buildinfo.String(), PlanVersion: search.PlanVersion,
	}
}
