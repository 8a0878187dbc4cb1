package model

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"slices"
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

// The checks, from the most lenient to the strictest.
const (
	Unpicked   Check = ""
	Recheck    Check = "recheck" // lapses once the run's sums fit
	Owed       Check = "owed"    // an export said that a recount was due
	Redundancy Check = "redundancy"
	OwedByOwn  Check = "owed-by-own" // an export said that one was due on a machine of one's own
)

// Or is the stricter of two checks.
func (c Check) Or(other Check) Check {
	order := []Check{Unpicked, Recheck, Owed, Redundancy, OwedByOwn}
	return order[max(slices.Index(order, c), slices.Index(order, other), 0)]
}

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
	Card     string // the model of the card that counted it, whose time CPU then is; empty for a processor
	CPU      time.Duration
	// Wall is the time that it took by the clock, or 0 if unknown. It is kept only until the answer is judged.
	Wall time.Duration

	// The rest is filled in once the answer is stored.
	Seq        int64 // the order of arrival among the task's answers
	Verdict    Verdict
	Check      Check
	RecordedAt time.Time
}

// UnknownCard is the Card of an answer that does not say which model it was.
const UnknownCard = "unknown"

// CardOf is the Card of an answer that names a kernel, and perhaps a model.
func CardOf(kernel search.Kernel, model string) string {
	if !kernel.OnCard() {
		return ""
	}
	return cmp.Or(model, UnknownCard)
}

// OnCard reports whether the answer came from a GPU, or its token says so.
func (a Answer) OnCard() bool { return a.Card != "" }

// TimedKernel is the kernel by which to judge the answer's CPU time.
func (a Answer) TimedKernel() search.Kernel {
	if a.OnCard() {
		return search.CUDA
	}
	return a.Kernel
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
	case strings.ContainsRune(a.Host+string(a.Kernel)+a.Build+a.Card, 0):
		return fmt.Errorf("task %d has a NUL character in its host, kernel or build", a.Task)
	}
	return CheckSubtotal(r.Spec.N, a.Task, a.Subtotal)
}

// CheckSubtotal refuses a subtotal above n!, the number of ways to give each row a column of its own.
func CheckSubtotal(n int, task int64, subtotal *big.Int) error {
	most := big.NewInt(1)
	for factor := new(big.Int); most.Cmp(subtotal) < 0; n-- {
		if n < 2 {
			return fmt.Errorf("task %d has the impossible subtotal %s: the whole board has at most %s solutions", task, subtotal, most)
		}
		most.Mul(most, factor.SetInt64(int64(n)))
	}
	return nil
}

// Ruling gives an answer a new verdict or check.
type Ruling struct {
	Answer
	Was Verdict // empty for an answer that is new
}

// Disputes sums up a run's tasks whose answers differ, and that are not settled.
type Disputes struct{ RunID, Tasks, First int64 }
