package model

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/nqueens/nqueens/search"
)

// Verdict is what the coordinator made of an answer.
type Verdict string

// The verdicts. A task has at most one accepted answer, and only that one is summed.
const (
	Accepted  Verdict = "accepted"
	Agrees    Verdict = "agrees"    // with the accepted answer
	Disputed  Verdict = "disputed"  // it has been contradicted, and a further count must decide
	Outvoted  Verdict = "outvoted"  // lost a dispute
	Withdrawn Verdict = "withdrawn" // its host was distrusted
	Damaged   Verdict = "damaged"   // it does not match its checksum
)

// Origin is how an answer came to a run.
type Origin string

// The origins.
const (
	FromJob    Origin = "job"
	FromImport Origin = "import"
	FromVerify Origin = "verify"
)

// Check says why an answer was picked to be counted again, if it was.
type Check string

// The checks.
const (
	Unpicked   Check = ""
	Redundancy Check = "redundancy"
	Recheck    Check = "recheck" // lapses once the run's sums fit
)

// Answer is one count of one task.
type Answer struct {
	Task   int64
	Origin Origin
	// Round tells a second delivery from a second count. It is that of the job answered, or
	// negative, so that it is no job's.
	Round    int64
	Subtotal *big.Int // nil if what was stored is not a number
	Checksum string   // empty if it was made by a release without them
	Host     string
	Kernel   search.Kernel
	Build    string
	CPU      time.Duration
	// Wall is the time that it took by the clock, or 0 if unknown. It is kept only until the answer is judged.
	Wall time.Duration

	// The rest is filled in once the answer is stored.
	Seq        int64 // the order of arrival among the task's answers
	Verdict    Verdict
	Check      Check
	RecordedAt time.Time
}

// ImportRound is the round of every imported answer.
const ImportRound = -1

// OriginOfRound is the origin of an answer that was stored without one.
func OriginOfRound(round int64) Origin {
	switch {
	case round == ImportRound:
		return FromImport
	case round < 0:
		return FromVerify
	}
	return FromJob
}

// Stands reports whether the answer has a say in its task.
func (a Answer) Stands() bool { return a.Verdict != Withdrawn && a.Verdict != Damaged }

// Intact reports whether the answer matches its checksum, if it has one.
func (a Answer) Intact(fingerprint string) bool {
	return a.Subtotal != nil && (a.Checksum == "" || a.Checksum == Checksum(fingerprint, a.Task, a.Subtotal))
}

// Checksum ties a subtotal to its plan and task, as docs/spec/export-format.md defines.
func Checksum(fingerprint string, task int64, subtotal *big.Int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d %s", fingerprint, task, subtotal))
	return hex.EncodeToString(sum[:8])
}

// TotalChecksum is that of a task that no plan has.
func TotalChecksum(fingerprint string, total *big.Int) string {
	return Checksum(fingerprint, -1, total)
}

// ErrBadAnswer means that an answer can never belong to its run.
var ErrBadAnswer = errors.New("answer refused")

// Check reports why an answer cannot belong to a run.
func (r Run) Check(a Answer) error {
	switch {
	case !r.Has(a.Task):
		return fmt.Errorf("run %d has no task %d", r.ID, a.Task)
	case a.Subtotal == nil || a.Subtotal.Sign() < 0 || a.CPU < 0:
		return fmt.Errorf("task %d has a missing or negative subtotal or CPU time", a.Task)
	case strings.ContainsRune(a.Host+string(a.Kernel)+a.Build, 0):
		return fmt.Errorf("task %d has a NUL character in its host, kernel or build", a.Task)
	}
	return nil
}

// Ruling gives an answer a new verdict or check.
type Ruling struct {
	Answer
	Was Verdict // empty for an answer that is new
}
